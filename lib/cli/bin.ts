#!/usr/bin/env node
import { main } from './program';

void main(process.argv).then((exitCode) => (process.exitCode = exitCode));
