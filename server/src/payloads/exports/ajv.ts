/* eslint-disable @typescript-eslint/no-require-imports -- On first use, by callers that cannot wait. */
import type * as Core from 'ajv';
import type * as Formats from 'ajv-formats';
import type * as Draft2019 from 'ajv/dist/2019';
import type * as Draft2020 from 'ajv/dist/2020';

type Library = Pick<typeof Core, 'Ajv' | 'MissingRefError'> &
  Pick<typeof Draft2019, 'Ajv2019'> &
  Pick<typeof Draft2020, 'Ajv2020'> & { addFormats: typeof Formats.default };

/** The build points all four at one bundle, which `scripts/ajv.mjs` lists. */
export function loadAjv(): Library {
  const { Ajv, MissingRefError } = require('ajv') as typeof Core;
  const { Ajv2019 } = require('ajv/dist/2019') as typeof Draft2019;
  const { Ajv2020 } = require('ajv/dist/2020') as typeof Draft2020;
  return { Ajv, MissingRefError, Ajv2019, Ajv2020, addFormats: (require('ajv-formats') as typeof Formats).default };
}
