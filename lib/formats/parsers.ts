// Loaded on first use, since a built-in package needs neither. The names are literal for the bundler.
/* eslint-disable @typescript-eslint/no-require-imports */
import type * as Yaml from 'yaml';
import type * as Validators from './generated/validators';

export function loadYaml(): typeof Yaml {
  return require('yaml') as typeof Yaml;
}

export function loadValidators(): typeof Validators {
  return require('./generated/validators') as typeof Validators;
}
