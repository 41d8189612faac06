const KEYS = [/\bnamespace["']?\s*:/, /\bid["']?\s*:/, /\b(?:tasks|triggers|testCases)["']?\s*:/];

/** Whether YAML may hold a flow or a test suite, told without parsing it. Most other YAML fails the first search. */
export function mayBeForKestra(text: string): boolean {
  return KEYS.every((key) => key.test(text)) && text.split(/^\uFEFF?---|^\uFEFF/m).some(mayHaveNamespaceAtTop);
}

/** In Kubernetes' and OpenAPI's files it is further in. A flow that is indented as a whole has no key at the margin. */
function mayHaveNamespaceAtTop(document: string): boolean {
  return /^(?:["']?namespace\b|\{)/m.test(document) || (!/^[\w"']/m.test(document) && document.includes('namespace'));
}
