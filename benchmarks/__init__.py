"""Jester beside its peers and beside the machine's floor: ./run benchmark --help"""
