import type { Flow } from '../../flow/flow';
import { isCoreFlow, CORE } from '../../flow/typeNames';
import { itemsOf } from '../../flow/yaml';
import { objectMemo } from '../../text/memo';
import type { ScalarText } from '../../text/scalar';

/** The properties that Kestra renders and then takes for true or false. */
export const conditionsIn = objectMemo((flow: Flow): ScalarText[] =>
  [...flow.triggers, ...flow.tasks].flatMap((task) => {
    const hasCondition = isCoreFlow(task.type, 'If', 'LoopUntil') || task.type === `${CORE}execution.Fail`;
    const nodes = [
      task.property(task.branch === 'triggers' ? 'when' : 'runIf'),
      hasCondition ? task.property('condition') : undefined,
      ...(task.type === `${CORE}execution.Assert` ? itemsOf(task.property('conditions')) : []),
    ];
    return nodes.flatMap((node) =>
      node?.kind === 'scalar' && typeof node.value === 'string' && node.text ? [node.text] : [],
    );
  }),
);
