// Joins the board and the steps to their widgets in the kernel.
function styled(model, el) {
  make(el, "style").textContent = model.get("_sheet");
  return make(el, "div");
}

function renderSteps({model, el}) {
  const show = mountSteps(styled(model, el), model.get("_steps"), step => {
    model.set("step", step);
    model.save_changes();
  });
  model.on("change:step", () => show(model.get("step")));
  show(model.get("step"));
}

function download(name, buffers) {
  const href = URL.createObjectURL(new Blob(buffers));
  Object.assign(document.createElement("a"), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Where a drawing opens: at its top board, with the nearest first move too if both fit in `room`.
function opening(boards, room) {
  const {box: root} = boards.find(({path}) => !path.length), away = box => Math.abs(box[0] - root[0]);
  const [move = root] = boards.filter(({path}) => path.length === 1).map(({box}) => box).sort((a, b) => away(a) - away(b));
  const left = Math.min(root[0], move[0]), right = Math.max(root[2], move[2]);
  return right - left < room ? [left, root[1], right, root[3]] : root;
}

const PATIENCE = 2000;  // milliseconds of silence before messages are sent again; it doubles up to 16 s

function renderBoard({model, el}) {
  const root = styled(model, el), sender = String(Math.random());
  const frame = document.createElement("div"), sheet = make(frame, "div");
  const image = Object.assign(make(sheet, "img"), {alt: "The tree below this position"});
  let openedTree = null;
  let unanswered = [], sent = 0, heardAt, patience;
  let progress = "", shownPending, showTimer, stopped = false;
  const isActing = () => unanswered.some(({id}) => id !== "more");
  const hasPicture = id => (model.get("_picture").id ?? null) === id;  // not if its message was lost
  const heard = () => { heardAt = Date.now(); patience = PATIENCE; };

  function send(event) {
    if (stopped) return;
    if (!unanswered.length) heard();
    unanswered.push({...event, sender, number: ++sent});
    root.setAttribute("aria-busy", true);
    post(unanswered.at(-1));
  }
  const show = mount(root, event => send(event.id === "download" ? {...event, value: {...event.value, sender}} : event));

  function post(message) {
    try { model.send(message); } catch { stop(); }  // a kernel that was shut down gives no other sign
  }

  function stop() {
    stopped = true;
    unanswered = [];
    paint();
    root.querySelector(".tictac-error").hidden = true;
  }

  function paint() {
    const view = model.get("_view");
    clearTimeout(showTimer);
    showTimer = null;
    shownPending = view.pending;
    show(view, {keepInputs: isActing()});  // an older answer must not undo a newer choice
    frame.className = `tictac-tree ${view.outdated || !hasPicture(view.picture) ? "is-outdated" : ""}`;
    root.setAttribute("aria-busy", !stopped && Boolean(isActing() || view.pending));
  }

  function update() {
    const {pending, answered, picture} = model.get("_view");
    unanswered = unanswered.filter(({number}) => number > (answered[sender] ?? 0));
    progress = "";
    heard();
    if (!hasPicture(picture) && !unanswered.some(({id}) => id === "picture")) send({id: "picture", fields: {}});
    if (pending && !unanswered.length) send({id: "more", fields: {}});
    // Most work is done in a moment. Wait that long for it, so that the cells do not flicker.
    if (pending) showTimer ??= setTimeout(paint, 80);
    else paint();
  }

  paint();
  update();
  root.append(frame);
  const working = root.querySelector(".tictac-working");
  const ticker = setInterval(() => {
    const silence = unanswered.length ? Date.now() - heardAt : 0;
    const slow = silence > (isActing() ? 600 : 5000);  // a slice of drawing can take seconds
    if (stopped) working.textContent = "The kernel has stopped. Run the notebook again to go on.";
    else working.textContent = progress || (slow ? "Waiting for the kernel…" : shownPending ?? "");
    if (silence < patience) return;
    patience += Math.min(patience, 8 * PATIENCE);
    unanswered.forEach(post);
  }, 100);
  model.on("change:_view", update);
  model.on("msg:custom", (message, buffers) => {
    if (message.download?.sender === sender) download(message.download.name, buffers);
    progress = message.working ?? "";
    heard();
  });
  // ipywidgets has no public sign that a kernel has restarted. A test in JupyterLab watches this one.
  model.on("comm_live_update", stop);

  function draw() {
    const {src, width, top: drawn, boards} = model.get("_picture");
    frame.hidden = !src;
    if (!src) {
      openedTree = null;
      image.removeAttribute("src");
      return;
    }
    const hadFocus = sheet.contains(document.activeElement);
    sheet.querySelectorAll("button").forEach(button => button.remove());
    Object.assign(sheet.style, {maxWidth: `${width}px`, minWidth: `${0.7 * width}px`});
    Object.assign(image, {src, width});
    for (const {path, box: [left, top, right, bottom]} of boards) {
      const title = `Go to ${path.join(" ") || "this position"}`;
      const button = Object.assign(make(sheet, "button"), {type: "button", title});
      button.style.inset = [top, 1 - right, 1 - bottom, left].map(part => `${100 * part}%`).join(" ");
      // The second click of a double click may land on a new drawing.
      onClick(button, event => event.detail > 1 || show.report("node", {top: drawn, path}));
    }
    // While a search fills in its values, the same tree is drawn again. It stays where it was scrolled to.
    const tree = JSON.stringify([drawn, boards.map(({path}) => path)]);
    image.onload = () => {
      if (tree !== openedTree) centre(frame, image, opening(boards, frame.clientWidth / image.clientWidth));
      openedTree = tree;
    };
    if (hadFocus) root.focus({preventScroll: true});
  }
  model.on("change:_picture", draw);
  draw();
  return () => { clearInterval(ticker); clearTimeout(showTimer); };
}

