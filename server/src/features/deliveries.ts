import { number } from '../text/words';

export function deliveriesIn(total: number): string {
  return `${number(total)} ${total === 1 ? 'delivery' : 'deliveries'}`;
}
