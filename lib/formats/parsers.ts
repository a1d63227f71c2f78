// Loaded on first use, since a built-in package needs none. The names are literal for the bundler.
/* eslint-disable @typescript-eslint/no-require-imports */
import type LinkHeader from 'http-link-header';
import type Ipaddr from 'ipaddr.js';
import type * as Yaml from 'yaml';
import type * as Validators from './generated/validators';

export function loadYaml(): typeof Yaml {
  return require('yaml') as typeof Yaml;
}

export function loadIpaddr(): typeof Ipaddr {
  return require('ipaddr.js') as typeof Ipaddr;
}

export function loadLinkHeader(): typeof LinkHeader {
  return require('http-link-header') as typeof LinkHeader;
}

export function loadValidators(): typeof Validators {
  return require('./generated/validators') as typeof Validators;
}
