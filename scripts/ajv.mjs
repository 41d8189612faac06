// All that is required of ajv, as one bundle.
export { Ajv, MissingRefError } from 'ajv';
export { default } from 'ajv-formats';
export { Ajv2019 } from 'ajv/dist/2019.js';
export { Ajv2020 } from 'ajv/dist/2020.js';
