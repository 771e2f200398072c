description: 128 seats with politics, half of them late, under rules that are drawn for each game.
extends: realm
game:
  buildings:
    hall: {exchange: 0.2}  # which gives it merchants
    wonder: {icon: 🗼, max_level: 20, cost: {gold: 4500}, seconds: 1500, requires: {hall: 5}}
  alliances: {max_size: 4, invitation_seconds: 1200, notice_seconds: 1800}
  wonder: {building: wonder, tenure_seconds: 5400, rams_per_level: 2}
  shipments: {merchants: 1, load: 500, speed: 30}
  words: [peace, help, strike, feed]
  protection_seconds: 3600
  combat: {morale: true}
  loyalty: {drop: 70, regrowth_seconds: 180, after_capture: 50}
slots: {rivals: 4, hostile: 2, own: 2, allies: 3, sites: 3}
variants: {count: 64, spread: 0.3}
rule_features: true
learner: {opponents: [diplomat], shaping: telescoping}
