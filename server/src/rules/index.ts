import { absentOrNull } from './absentOrNull';
import { argumentCount } from './argumentCount';
import { argumentType } from './argumentType';
import { brokenFixture } from './brokenFixture';
import { collapsingList } from './collapsingList';
import { conditionalOutput } from './conditionalOutput';
import { constantCondition } from './constantCondition';
import { duplicateTaskId } from './duplicateTaskId';
import { endlessRecursion } from './endlessRecursion';
import { engineDifference } from './engineDifference';
import { eventSpecificField } from './eventSpecificField';
import { hyphenatedName } from './hyphenatedName';
import { jqWithoutFirst } from './jqWithoutFirst';
import { jsonataSyntax } from './jsonataSyntax';
import { longId } from './longId';
import { malformedRequest } from './malformedRequest';
import { mergedItems } from './mergedItems';
import { missingProperty } from './missingProperty';
import { notPrecedence } from './notPrecedence';
import { operandType } from './operandType';
import { payloadDrift } from './payloadDrift';
import { pebbleBraces } from './pebbleBraces';
import { pebbleSyntax } from './pebbleSyntax';
import { possiblyAbsent } from './possiblyAbsent';
import { quadraticMap } from './quadraticMap';
import { quadraticScan } from './quadraticScan';
import { refusedOnSave } from './refusedOnSave';
import { rejectsOptionalField } from './rejectsOptionalField';
import { removedInKestra2 } from './removedInKestra2';
import { schemaViolation } from './schemaViolation';
import { suspiciousFilter } from './suspiciousFilter';
import { textOrObject } from './textOrObject';
import { unavailableOutput } from './unavailableOutput';
import { unboundVariable } from './unboundVariable';
import { uncheckedExpression } from './uncheckedExpression';
import { unescapedJson } from './unescapedJson';
import { unknownField } from './unknownField';
import { unknownFunction } from './unknownFunction';
import { unknownKey } from './unknownKey';
import { unknownPebbleName } from './unknownPebbleName';
import { unknownProperty } from './unknownProperty';
import { unknownTask } from './unknownTask';
import { unmatchedSwitch } from './unmatchedSwitch';
import { unquotedExpression } from './unquotedExpression';
import { unreliableFallback } from './unreliableFallback';
import { unrenderedVariable } from './unrenderedVariable';
import { vanishingValue } from './vanishingValue';
import { wrappedRecords } from './wrappedRecords';
import { yamlAlias } from './yamlAlias';
import { yamlSyntax } from './yamlSyntax';
import { zonelessTime } from './zonelessTime';
import type { Rule } from './rule';

export const RULES: readonly Rule[] = [
  absentOrNull,
  argumentCount,
  argumentType,
  brokenFixture,
  collapsingList,
  conditionalOutput,
  constantCondition,
  duplicateTaskId,
  endlessRecursion,
  engineDifference,
  eventSpecificField,
  hyphenatedName,
  jqWithoutFirst,
  jsonataSyntax,
  longId,
  malformedRequest,
  mergedItems,
  missingProperty,
  notPrecedence,
  operandType,
  payloadDrift,
  pebbleBraces,
  pebbleSyntax,
  possiblyAbsent,
  quadraticMap,
  quadraticScan,
  refusedOnSave,
  rejectsOptionalField,
  removedInKestra2,
  schemaViolation,
  suspiciousFilter,
  textOrObject,
  unavailableOutput,
  unboundVariable,
  uncheckedExpression,
  unescapedJson,
  unknownField,
  unknownFunction,
  unknownKey,
  unknownPebbleName,
  unknownProperty,
  unknownTask,
  unmatchedSwitch,
  unquotedExpression,
  unreliableFallback,
  unrenderedVariable,
  vanishingValue,
  wrappedRecords,
  yamlAlias,
  yamlSyntax,
  zonelessTime,
];
