import { argumentCount } from './argumentCount';
import { duplicateTaskId } from './duplicateTaskId';
import { engineDifference } from './engineDifference';
import { hyphenatedName } from './hyphenatedName';
import { jsonataSyntax } from './jsonataSyntax';
import { missingProperty } from './missingProperty';
import { pebbleBraces } from './pebbleBraces';
import { pebbleSyntax } from './pebbleSyntax';
import { quadraticMap } from './quadraticMap';
import { removedInKestra2 } from './removedInKestra2';
import type { Rule } from './rule';
import { unavailableOutput } from './unavailableOutput';
import { unboundVariable } from './unboundVariable';
import { unknownFunction } from './unknownFunction';
import { unknownPebbleName } from './unknownPebbleName';
import { unknownTask } from './unknownTask';
import { unquotedExpression } from './unquotedExpression';
import { yamlAlias } from './yamlAlias';
import { yamlSyntax } from './yamlSyntax';

export const RULES: readonly Rule[] = [
  argumentCount,
  duplicateTaskId,
  engineDifference,
  hyphenatedName,
  jsonataSyntax,
  missingProperty,
  pebbleBraces,
  pebbleSyntax,
  quadraticMap,
  removedInKestra2,
  unavailableOutput,
  unboundVariable,
  unknownFunction,
  unknownPebbleName,
  unknownTask,
  unquotedExpression,
  yamlAlias,
  yamlSyntax,
];
