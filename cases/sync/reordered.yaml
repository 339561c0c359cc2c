title: Inputs apply once each and in order over a link that loses and reorders
rules: [sync.duplicates]
assets: lab
seed: 7
ticks: 110
actors:
  - { id: hero, race: 0, main: true }
sync:
  peers:
    - { id: alice, latency: 20, jitter: 120, loss: 0.3, duplicates: 0.3, lead: 2 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: place, at: [10, 0, 0] } }
    - { tick: 31, node: alice, do: input, step: { actor: hero, do: place, at: [20, 0, 0] } }
    - { tick: 32, node: alice, do: input, step: { actor: hero, do: place, at: [30, 0, 0] } }
    - { tick: 33, node: alice, do: input, step: { actor: hero, do: place, at: [40, 0, 0] } }
    - { tick: 34, node: alice, do: input, step: { actor: hero, do: push_loop, motion: WAIT } }
    - { tick: 35, node: alice, do: input, step: { actor: hero, do: push_loop, motion: WAIT } }
    - { tick: 36, node: alice, do: input, step: { actor: hero, do: push_loop, motion: WAIT } }
expect:
  - { actor: hero, record: { type: result, do: push_loop }, count: 3 }
  - { tick: 70, until: 109, actor: hero, state: { at: [40, 0, 0] } }
  - { node: alice, tick: 105, until: 109, matches: authority }
