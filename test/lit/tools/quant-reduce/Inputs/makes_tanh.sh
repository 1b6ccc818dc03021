#!/usr/bin/env bash
quant-opt "$@" | grep -q stablehlo.tanh
