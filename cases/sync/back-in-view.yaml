title: An actor comes back into view in mid-swing, without its past events
rules: [sync.view]
assets: lab
ticks: 80
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
  - { id: slug, race: 102, at: [2000, 0, 0] }
steps:
  - { tick: 35, actor: hero, do: combo, motion: COMBO_ATTACK_1 }
sync:
  peers:
    - { id: alice, latency: 50 }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 15, do: set_visible, actor: hero, peer: alice, value: false }
    - { tick: 48, do: set_visible, actor: hero, peer: alice, value: true }
expect:
  - { node: alice, tick: 30, until: 47, actors: [slug] }
  - { node: alice, tick: 63, actor: hero, state: { motion: ONEHAND_SWORD/COMBO_ATTACK_1 } }
  - { node: alice, tick: 63, until: 79, matches: authority }
  - { node: alice, actor: hero, record: { type: appeared }, count: 2 }
  - { node: alice, actor: hero, record: { type: sound }, count: 0 }
  - { node: alice, actor: hero, record: { type: effect }, count: 0 }
