"""Compiles through crytic-compile and turns Slither's IR into plain facts."""
