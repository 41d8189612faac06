import { union } from '../../shape/combine';
import { absentIn, booleanIn, listIn, numberIn, objectIn, stringIn, unknownIn } from '../../shape/make';
import type { Shape } from '../../shape/shape';
import { UNSEEN, type Worlds } from '../../shape/worlds';
import { isOptional } from '../declarations';
import { child, itemsOf, wordOf, type YamlNode } from '../yaml';

/** Text that reads as `json`, which is worth keeping only if that can be a list or an object. */
export function textHolding(live: Worlds, json: Shape): Shape {
  return stringIn(live, { encodes: json.object || json.array || json.unknown ? json : undefined });
}

/** A list of `outputs`, each of its declared type. `jsonIn` types what a value renders to. */
export function declaredOutputs(
  list: YamlNode | undefined,
  live: Worlds,
  jsonIn: (value: YamlNode | undefined) => Shape,
): Shape {
  const typed = (declaration: YamlNode): Shape => {
    const json = jsonIn(child(declaration, 'value'));
    switch (wordOf(child(declaration, 'type'))) {
      case 'INT':
      case 'FLOAT':
        return numberIn(live);
      case 'BOOL':
      case 'BOOLEAN':
        return booleanIn(live);
      case 'JSON':
        return json;
      case 'ARRAY':
      case 'MULTISELECT':
        return json.array ? json : listIn(live, unknownIn(live));
      case 'STRING':
        return textHolding(live, json);
      default:
        return unknownIn(live);
    }
  };
  const members = itemsOf(list).map((declaration) => {
    const value = isOptional(declaration) ? union(typed(declaration), absentIn(live & UNSEEN)) : typed(declaration);
    return [wordOf(child(declaration, 'id')) ?? '', value] as const;
  });
  return objectIn(live, new Map(members));
}
