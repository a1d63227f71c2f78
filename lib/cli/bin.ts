#!/usr/bin/env node
import { requireCached } from './code-cache';
import type * as Program from './program';

const { main } = requireCached('./bin-program.cjs') as typeof Program;

void main(process.argv).then((exitCode) => (process.exitCode = exitCode));
