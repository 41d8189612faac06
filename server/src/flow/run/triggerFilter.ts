/** A trigger's `when`, of 2.0, and its `conditions`, of 1.3. */
import { readDay, readInstant } from '../../data/time';
import { NotSimulated } from '../../pebble/errors';
import { isTruthyText } from '../../pebble/operators';
import { abbreviate } from '../../text/words';
import type { Task } from '../task';
import { shortTypeName } from '../typeNames';
import { child, itemsOf, wordOf, type YamlNode } from '../yaml';
import { attempted, StepFailure } from './failure';
import type { Properties } from './properties';
import type { Mark } from './report';

const DAYS = ['SUNDAY', 'MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY'];
const ORDINALS = ['FIRST', 'SECOND', 'THIRD', 'FOURTH'];
const DAY_MS = 86_400_000;

/** Why the trigger turns the event away, if it does. What cannot be rendered counts as false. */
export async function refusalOf(trigger: Task, properties: Properties): Promise<Mark | undefined> {
  const refusal = (node: YamlNode, subject: string, outcome: StepFailure | string): Mark => {
    const isBroken = outcome instanceof StepFailure;
    const message = `${subject} of \`${trigger.id}\` ${isBroken ? `cannot be rendered: ${outcome.summary}` : outcome}`;
    const span = (isBroken && outcome.details.mark?.span) || { start: node.start, end: node.end };
    return { span, message, isDeliberate: !isBroken };
  };
  const when = trigger.property('when');
  const text = when && (await attempted(properties.choice(when)));
  if (when && text !== undefined && (text instanceof StepFailure || !isTruthyText(text)))
    return refusal(when, '`when`', text instanceof StepFailure ? text : 'is false');
  for (const condition of itemsOf(trigger.property('conditions'))) {
    const outcome = await attempted(holds(condition, properties));
    const subject = `the condition \`${abbreviate(wordOf(child(condition, 'expression')) ?? kindOf(condition), 60)}\``;
    if (outcome !== true) return refusal(condition, subject, outcome || 'is false');
  }
  return undefined;
}

function kindOf(condition: YamlNode): string {
  return shortTypeName(wordOf(child(condition, 'type')) ?? '').replace(/(?<=.)Condition$/, '');
}

async function holds(condition: YamlNode, properties: Properties): Promise<boolean> {
  const kind = kindOf(condition);
  const text = async (key: string): Promise<string> => {
    const node = child(condition, key);
    if (node) return (await properties.choice(node)).trim();
    return key === 'date' ? properties.again('{{ trigger.date }}', condition) : '';
  };
  const read = <Result>(written: string, reader: (text: string) => Result | undefined): Result => {
    const result = reader(written);
    if (result === undefined) throw new NotSimulated(`The date or time \`${written}\` is not simulated.`);
    return result;
  };
  const day = async (): Promise<Date> => read((await text('date')).slice(0, 10), readDay);
  const bounds = async (reader: (text: string) => number | undefined): Promise<(number | undefined)[]> =>
    [await text('after'), await text('before')].map((bound) => (bound === '' ? undefined : read(bound, reader)));
  const instant = (written: string): number | undefined => readInstant(written)?.getTime();

  switch (kind) {
    case 'Expression':
    case 'Variable':
      return !['', 'false'].includes(await text('expression'));
    case 'Or':
    case 'Not':
      for (const inner of itemsOf(child(condition, 'conditions')))
        if (await holds(inner, properties)) return kind === 'Or';
      return kind === 'Not';
    case 'Weekend':
      return (await day()).getUTCDay() % 6 === 0;
    case 'DayWeek':
      return DAYS[(await day()).getUTCDay()] === (await text('dayOfWeek'));
    case 'DayWeekInMonth': {
      const [date, which] = [await day(), await text('dayInMonth')];
      const isLast = new Date(date.getTime() + 7 * DAY_MS).getUTCMonth() !== date.getUTCMonth();
      const isThatWeek = which === 'LAST' ? isLast : ORDINALS[Math.floor((date.getUTCDate() - 1) / 7)] === which;
      return isThatWeek && DAYS[date.getUTCDay()] === (await text('dayOfWeek'));
    }
    case 'DateTimeBetween': {
      const [date, [after = -Infinity, before = Infinity]] = [read(await text('date'), instant), await bounds(instant)];
      return date > after && date < before;
    }
    case 'TimeBetween': {
      const clock = (written: string): number | undefined => instant(`1970-01-01T${written}`);
      const time = read((await text('date')).slice(11), clock);
      const [after = -Infinity, before = Infinity] = await bounds(clock);
      // A span that ends before it starts goes over midnight.
      return after < before ? time > after && time < before : time > after || time < before;
    }
    default:
      throw new NotSimulated(`The condition \`${kind}\` is not simulated.`);
  }
}
