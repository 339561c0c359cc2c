title: An input whose every message arrives twice applies once
rules: [sync.duplicates]
assets: lab
ticks: 50
actors:
  - { id: hero, race: 0, main: true }
sync:
  peers:
    - { id: alice, latency: 50, duplicates: 1 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 20, node: alice, do: input, step: { actor: hero, do: push_once, motion: CLAP } }
expect:
  - { actor: hero, record: { type: result, do: push_once } }
  - { node: alice, tick: 40, until: 49, matches: authority }
