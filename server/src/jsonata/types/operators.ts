import { fieldOf, itemOf, union, within, without } from '../../shape/combine';
import { constantOf, equality, ordering } from '../../shape/compare';
import { absentIn, anyNumberOf, booleanIn, literalIn, numberIn, stringIn } from '../../shape/make';
import { shape, type Shape } from '../../shape/shape';
import { NOWHERE, type Worlds } from '../../shape/worlds';
import { arrayOf, itemsIn } from './sequences';

/**
 * The type of a binary operator that evaluates both sides. Where an operand is of the wrong kind the result is what it
 * would have been, so that one mistake does not hide the next.
 */
export function operate(operator: string, left: Shape, right: Shape): Shape {
  const reached = left.worlds & right.worlds;
  const lacking = reached & (left.absent | left.unknown | right.absent | right.unknown);
  const both = without(left, 'absent').worlds & without(right, 'absent').worlds;
  switch (operator) {
    case '=':
    case '!=': {
      const { yes, no } = equality(left, right);
      return operator === '=' ? booleanIn(yes, no | lacking) : booleanIn(no, yes | lacking);
    }
    case '<':
    case '<=':
    case '>':
    case '>=': {
      const { yes, no } = ordering(left, operator, right);
      return shape({ true: yes, false: no, absent: lacking });
    }
    case 'in':
      return membership(left, right, lacking);
    case '&':
      return stringIn(reached);
    case '..':
      return arrayOf(anyNumberOf(reached, numberIn(both)));
    default:
      return union(numberIn(both), absentIn(lacking));
  }
}

export function negate(operand: Shape): Shape {
  const constant = constantOf(operand)?.value;
  if (typeof constant === 'number') return literalIn(operand.worlds, -constant || 0);
  return union(numberIn(without(operand, 'absent').worlds), absentIn(operand.absent | operand.unknown));
}

/** `key in $keys(holder)`, whose `result` is settled where the holder is an object and the key is written out. */
export function amongKeys(key: Shape, holder: Shape, result: Shape): Shape {
  const name = constantOf(key)?.value;
  if (typeof name !== 'string' || !holder.object) return result;
  const field = fieldOf(holder.object, name);
  const settled = booleanIn(without(field, 'absent').worlds, field.absent | field.unknown);
  return union(within(settled, result.worlds), within(result, without(holder, 'object').worlds));
}

function membership(item: Shape, list: Shape, lacking: Worlds): Shape {
  const reached = item.worlds & list.worlds;
  const constants = list.array?.parts?.map((part) => (part.none || part.many ? undefined : constantOf(part.item)));
  if (!constants?.every((constant) => constant !== undefined) || without(list, 'array').worlds) {
    const { yes } = equality(item, itemOf(itemsIn(list)));
    return booleanIn(yes | (lacking & (item.unknown | list.unknown)), reached);
  }
  // Against a list that is written out, as in a test of the event type, each payload has one answer.
  const outcomes = constants.map(({ value }) => equality(item, literalIn(reached, value)));
  const yes = outcomes.reduce((worlds, outcome) => worlds | outcome.yes, NOWHERE);
  return booleanIn(yes, lacking | outcomes.reduce((worlds, outcome) => worlds & outcome.no, reached));
}
