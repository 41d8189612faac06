/** The options that say where deliveries have their event type, id, time and entity. */
import { InvalidArgumentError, type Command } from 'commander';
import { faultOfPlace } from '../payloads/eventSettings';
import type { EventSettings } from '../payloads/profile/profile';

export interface EventOptions {
  readonly eventType?: string;
  readonly deliveryId?: string;
  readonly eventTime?: string;
  readonly entityId?: string;
}

export function withEventOptions(command: Command): Command {
  return command
    .option('--event-type <place>', 'where the event type is: a field path, header:<name>, @folder or @none', toPlace)
    .option('--delivery-id <place>', 'where the id is that a retry repeats', toPlace)
    .option('--event-time <place>', "where the event's own time is", toPlace)
    .option('--entity-id <place>', 'where the id is of what the event is about', toPlace);
}

/** Only those that were given. */
export function eventSettingsOf({ eventType, deliveryId, eventTime, entityId }: EventOptions): EventSettings {
  const settings = { type: eventType, deliveryId, time: eventTime, entityId };
  return Object.fromEntries(Object.entries(settings).filter(([, place]) => place !== undefined));
}

function toPlace(text: string): string {
  const fault = faultOfPlace(text);
  if (fault !== undefined) throw new InvalidArgumentError(`${fault}.`);
  return text;
}
