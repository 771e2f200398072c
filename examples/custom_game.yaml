# A whole game and its scenario in one file: four crews raid each other's islands for one resource.
description: Corsairs and fortresses.
players: 4
map_size: 15
placement: {cities_per_block: 1}
step_seconds: 60
ending: {steps: 400}

game:
  resources: [silver]
  starting_stock: {silver: 500}
  unit_types: [ship]
  buildings:
    port:  # one building may have many roles
      {construction: 1, command: true, recruitment: [corsair, cannon, governor], housing: 60,
       start_level: 1, max_level: 8, cost: {silver: 120}, seconds: 180, cost_growth: 0.4,
       bonus_growth: 0.3}
    plantation:
      {production: {silver: 1500}, storage: {silver: 1500}, start_level: 1, max_level: 10,
       cost: {silver: 100}, population: 2, seconds: 120, cost_growth: 0.4, bonus_growth: 0.2}
    fortress:
      {protection: 0.1, max_level: 6, cost: {silver: 80}, population: 1, seconds: 120,
       cost_growth: 0.4}
  units:
    corsair:
      {type: ship, role: attacker, cost: {silver: 40}, attack: 30, defence: {ship: 10}, speed: 40,
       carry: 30}
    cannon: {type: ship, role: defender, cost: {silver: 40}, defence: {ship: 30}, speed: 20}
    governor:
      {type: ship, role: conqueror, cost: {silver: 900}, population: 10, seconds: 900, speed: 30}
  nations:
    pirates: {buildings: [port, plantation]}
    navy: {}  # has everything
  armies:
    raid: {share: {attacker: 0.5}}
    landing: {share: {attacker: 1, conqueror: 1}, at_most: {conqueror: 1}, needs: conqueror}
  founding: {cost: {silver: 1200}, growth: 1}
  combat: {loss_exponent: 1.5, base_defence: 20}
