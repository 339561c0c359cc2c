title: Another peer's swing fires its events, sound and hit, late but whole
rules: [sync.remote-events]
assets: lab
ticks: 80
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
sync:
  peers:
    - { id: alice, latency: 50 }
    - { id: bob, latency: 150 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 0, do: publish, peer: bob }
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 } }
expect:
  - { node: bob, actor: hero, record: { type: event }, matches: authority }
  - { node: bob, actor: hero, record: { type: effect }, matches: authority }
  - { node: bob, actor: hero, record: { type: sound }, matches: authority }
  - { node: bob, actor: hero, record: { type: hit }, matches: authority }
  - { node: bob, tick: 60, until: 79, matches: authority }
