name: Set up
description: Node.js, and a cache of what the scripts install and build.

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 22
        cache: npm
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/unknot/cargo
          ~/.cache/trunk
          ~/.cargo/registry
          target
        key: ${{ runner.os }}-${{ hashFiles('Cargo.lock', 'scripts/tools.sh') }}
        restore-keys: ${{ runner.os }}-
