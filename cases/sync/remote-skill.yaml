title: The authority's skill launches the same projectile on a peer over a bad link
rules: [sync.remote-events]
assets: lab
ticks: 110
actors:
  - { id: hero, race: 0, main: true }
  - { id: slug, race: 102, at: [2000, 0, 0] }
steps:
  - { tick: 30, actor: hero, do: set_target, target: slug }
  - { tick: 30, actor: hero, do: use_skill, motion: SKILL_7, skill: 1 }
sync:
  peers:
    - { id: alice, latency: 50, jitter: 60, loss: 0.2, duplicates: 0.2 }
  steps:
    - { tick: 0, do: publish, peer: alice }
expect:
  - { node: alice, actor: hero, record: { type: event }, matches: authority }
  - { node: alice, actor: hero, record: { type: effect }, matches: authority }
  - { node: alice, actor: hero, record: { type: fly }, matches: authority }
