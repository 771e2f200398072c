// The map: its layers, what lies under the pointer, and the caption over it.

const SMALL_MAP = 25; // tiles across, up to which all of it is shown where it has fog or terrain

function markWords({ army, shipment, threat }) {
  if (army) return armyWords(army);
  return shipment ? shipmentWords(shipment) : threatWords(threat);
}

class MapPane {
  #marks = []; // the armies, warnings and shipments as last drawn
  #groundChanged = changeDetector();
  #captionChanged = changeDetector();
  #selectionChanged = changeDetector();
  #viewerChanged = changeDetector();

  /** `onGround(tile)` is told of a click on nothing. `overlay(context, camera)` draws on top. */
  constructor(redraw, { onGround = () => store.set({ tile: NONE }), overlay = () => {} } = {}) {
    Object.assign(this, { onGround, overlay });
    this.ground = new Surface(byId("ground"), redraw);
    this.surface = new Surface(byId("map"), () => (this.camera.moved ? redraw() : this.fit()));
    this.camera = new Camera(this.surface, redraw);
    const describe = (event) => showTip(event, this.#wordsAt(event));
    followGestures(this.camera, {
      onClick: (event) => {
        this.#select(event);
        if (event.pointerType === "touch") describe(event);
      },
      onHover: describe,
    });
  }

  /** Frame all that the view will ever show from here. */
  fit() {
    const { cities, land } = store.view.scene(store.view.horizon(store.step));
    const tiles = cities.filter(({ owner }) => owner !== NONE).map(({ tile }) => tile);
    const [corners, fogged] = [land?.corners() ?? [], store.viewer !== NONE];
    const small = game.map_size <= SMALL_MAP && (fogged || (land && !corners.length));
    if (small || !tiles.length) this.camera.fit([0, game.map_size ** 2 - 1], 2);
    else this.camera.fit([...tiles, ...corners], corners.length ? 0.5 : 2);
  }

  draw() {
    const { camera, surface } = this;
    const { scene, step, viewer, chosen, tile } = store;
    if (!surface.width) return;
    if (this.#viewerChanged(viewer) && !camera.moved) this.fit();
    if (this.#selectionChanged(tile) && tile !== NONE) camera.reveal(tile);
    const shot = [camera.x, camera.y, camera.scale, this.ground.version];
    if (this.#groundChanged(territoriesOf(scene.cities), scene.land, viewer, chosen, ...shot)) {
      const ground = this.ground.begin();
      (scene.land ? drawTerrain : drawLand)(ground, camera, scene);
      drawRulers(ground, camera);
    }
    this.#drawPieces(surface.begin());
    if (this.#captionChanged(step, viewer)) this.#drawCaption();
  }

  #drawPieces(context) {
    const { camera } = this;
    const { scene, tile, time } = store;
    const [armies, threats] = [placeArmies(camera, time), placeThreats(camera, scene.incoming)];
    const { near, crowd } = sortArmies(camera, armies);
    const shipments = showsDots(camera) ? [] : placeShipments(camera, time);
    if (scene.land) drawNewLand(context, camera, store.step);
    if (game.has_alliances) drawBonds(context, camera);
    drawBattles(context, camera, time);
    for (const one of near) drawRoute(context, one);
    drawThreatLines(context, threats);
    drawShipments(context, shipments);
    if (game.has_politics) drawCityRings(context, camera);
    drawCities(context, camera, scene);
    if (game.has_politics) drawCityTags(context, camera);
    if (!showsDots(camera)) drawCrowd(context, crowd);
    for (const one of near) drawArmy(context, one);
    for (const one of threats) drawThreat(context, one);
    drawCountdowns(context, threats);
    drawHeadCounts(context, camera, near);
    if (game.crowded && !showsBadges(camera)) drawSeatNumbers(context, camera, scene);
    if (game.words.length) drawSpeech(context, camera);
    this.overlay(context, camera);
    if (tile !== NONE) drawBrackets(context, camera, tile);
    this.#marks = [...(showsDots(camera) ? near : armies), ...threats, ...shipments];
  }

  #drawCaption() {
    const { viewer, scene } = store;
    const caption = byId("caption");
    caption.hidden = viewer === NONE;
    if (caption.hidden) return;
    const { out, joined } = scene.standings.find(({ player }) => player === viewer);
    const absence = out ? " is out" : !joined && " has yet to join";
    fill(caption, absence ? [who(viewer), absence] : ["Only what ", who(viewer), " knows"]);
  }

  #cityAt({ offsetX, offsetY }) {
    const { camera } = this;
    const within = store.scene.cities.map((city) => {
      const [x, y] = camera.centre(city.tile);
      return { city, distance: Math.hypot(x - offsetX, y - offsetY) };
    });
    const reach = Math.max(12, 0.55 * camera.scale);
    const near = within.filter(({ distance }) => distance <= reach);
    return near.sort((a, b) => a.distance - b.distance)[0]?.city;
  }

  #marksAt({ offsetX, offsetY }) {
    return this.#marks.filter(({ x, y, size }) => Math.hypot(x - offsetX, y - offsetY) <= size + 3);
  }

  #wordsAt(event) {
    const city = this.#cityAt(event);
    const marks = this.#marksAt(event).slice(0, 4);
    const lines = present([
      city && el("p", cityWords(city)),
      city && standingWords(city.owner, city.tile).map((words) => el("p", words)),
      marks.map((mark) => el("p", markWords(mark))),
    ]);
    this.surface.canvas.style.cursor = lines.length ? "pointer" : "";
    const tile = game.tileUnder(...this.camera.under(event.offsetX, event.offsetY));
    const terrain = store.scene.land?.at(tile);
    if (terrain) lines.push(el("p", `${place(tile)} `, terrainWords(terrain)));
    const fresh = store.view.newLand(store.step, NEW_LAND_STEPS).find((one) => one.tile === tile);
    if (fresh) lines.push(el("p", `New land, since step ${whole(fresh.since)}`));
    return lines.length ? lines : null;
  }

  /** A city opens itself, and an army the city whose panel lists it. */
  #select(event) {
    const [mark] = this.#marksAt(event);
    const home = (mark?.army ?? mark?.shipment)?.home;
    const tile = this.#cityAt(event)?.tile ?? home ?? mark?.threat.target ?? NONE;
    if (tile !== NONE) store.set({ tile, tab: "city", report: NONE });
    else this.onGround(game.tileUnder(...this.camera.under(event.offsetX, event.offsetY)));
  }
}
