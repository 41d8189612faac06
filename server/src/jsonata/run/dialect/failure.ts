/** An evaluation fails. With one of JSONata's codes, the package words the message. */
export class EngineError extends Error {
  constructor(
    cause: string,
    details: { value?: unknown; value2?: unknown; index?: number; token?: string; type?: string } = {},
  ) {
    super(cause);
    Object.assign(this, /^[TD]\d{4}$/.test(cause) ? { code: cause } : {}, details);
  }
}

/** The value, where Java would stumble over its absence. `index` is that of the argument, from 1. */
export function given<Type>(value: Type | undefined | null, index: number): Type {
  if (value !== undefined && value !== null) return value;
  throw new EngineError(`Argument ${index} has no value, which fails in Kestra`, { index });
}
