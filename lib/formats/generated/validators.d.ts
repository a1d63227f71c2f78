// scripts/generate-validators.mjs writes validators.js beside this file, from the types in ../kinds.
import type { ErrorObject } from 'ajv';

export interface Validator {
  (value: unknown): boolean;
  errors?: ErrorObject[] | null;
}

export const Provider: Validator;
export const Simulation: Validator;
export const ShortForm: Validator;
export const Scenario: Validator;
export const ScenarioSpec: Validator;
export const JobTemplate: Validator;
export const Job: Validator;
export const Account: Validator;
export const Anonymize: Validator;
export const Recording: Validator;
export const Identities: Validator;
