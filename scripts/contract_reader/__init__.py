"""Rebuilds the built-in contract reader: python -m scripts.contract_reader"""
