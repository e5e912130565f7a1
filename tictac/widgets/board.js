const make = (parent, tag, className = "") =>
  parent.appendChild(Object.assign(document.createElement(tag), {className}));

// Shift+Enter and Ctrl+Enter run a notebook's cell. On a button they would also click it.
const modified = event => event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
const onClick = (button, action) =>
  Object.assign(button, {onclick: event => (event.detail === 0 && modified(event)) || action(event)});

// Scrolls a pane to the middle of a box, which is in fractions of the pane's picture.
function centre(pane, image, [left, top, right, bottom]) {
  pane.scrollTo(((left + right) * image.clientWidth - pane.clientWidth) / 2, ((top + bottom) * image.clientHeight - pane.clientHeight) / 2);
}

// Takes an element over. Plain keys stay in it, or X would make JupyterLab cut the cell.
function claim(root) {
  root.classList.add("tictac");
  root.tabIndex = -1;
  root.addEventListener("keydown", event => {
    if (event.key === "Escape") root.closest(".jp-Cell")?.focus();  // JupyterLab's command mode
    const typing = event.key.length === 1 && !(event.ctrlKey || event.metaKey);
    if (typing || (event.key !== "Escape" && !modified(event))) event.stopPropagation();
  });
}

// The one board, for the widgets and the pages. It knows no rules: it shows a view, and reports each
// action to `send` as {id, value, fields}, where `fields` has the text edited since the last report.
// A view is {rows, cols, cells, words}. It has the same rows of controls and the same words every
// time, and each of those is {id, kind, label, value}.
// The controls come first, then the board, and then the words. So nothing that changes size moves a control.
function mount(root, send) {
  claim(root);
  const top = make(root, "div"), main = make(root, "div", "tictac-main");
  const grid = make(main, "div", "tictac-board"), side = make(main, "div", "tictac-side");
  const controls = new Map();
  grid.setAttribute("role", "group");
  grid.setAttribute("aria-label", "Board. Arrow keys move, and Space plays.");
  let shown, edited = {};

  function report(id, value) {
    const fields = edited;
    edited = {};
    // These never get shorter, or the page would scroll, and a second click could land on what is below.
    for (const part of root.querySelectorAll(".tictac-side, .tictac-tree")) part.style.minHeight = `${part.getBoundingClientRect().height}px`;
    send({id, value, fields});
  }

  function addRows(parent, rows) {
    for (const row of rows) {
      const element = make(parent, "div", "tictac-row");
      for (const control of row) controls.set(control.id, kinds[control.kind](element, control));
    }
  }

  function updateRows(rows, keepInputs) {
    for (const control of rows.flat()) {
      if (!(keepInputs && ["menu", "check", "field"].includes(control.kind))) controls.get(control.id)(control);
      updateRows(control.rows ?? [], keepInputs);
    }
  }

  // Each kind builds its element, and returns the function that keeps it current.
  const kinds = {
    text(row, {id}) {
      const line = make(row, "div", `tictac-text tictac-${id}`);
      const lead = make(line, "b"), rest = make(line, "span");
      if (["status", "error", "waiting", "notice", "drawing"].includes(id)) line.setAttribute("role", "status");
      if (id === "working") return () => {};  // widget.js fills it in
      return ({label, value}) => {
        lead.textContent = label ? `${label} ` : "";
        rest.textContent = value;
        line.hidden = !label && !value;
      };
    },
    button(row, {id, label, once}) {
      const button = Object.assign(make(row, "button"), {type: "button", textContent: label});
      onClick(button, event => (once && event.detail > 1) || report(id));
      return ({value = true}) => button.setAttribute("aria-disabled", !value);
    },
    menu(row, {id, label, options}) {
      const menu = labelled(row, "select", label);
      menu.append(...options.map(option => new Option(option)));
      menu.onchange = () => report(id, menu.selectedIndex);
      return ({value}) => { menu.selectedIndex = value; };
    },
    check(row, {id, label}) {
      const box = Object.assign(labelled(row, "input", label), {type: "checkbox"});
      box.onchange = () => report(id, box.checked);
      return ({value}) => { box.checked = value; };
    },
    field(row, {id, label, enter}) {
      const field = labelled(row, "textarea", label);  // an input would drop the line ends of a paste
      Object.assign(field, {rows: 1, className: `tictac-${id}`, spellcheck: false});
      field.oninput = () => { edited[id] = field.value; };
      field.onkeydown = event => {
        if (event.key !== "Enter") return;
        event.stopPropagation();  // or Shift+Enter would run the cell again, and lose the text
        event.preventDefault();
        report(enter);
      };
      if (enter === id) field.onchange = () => id in edited && report(id);
      return ({value}) => { if (!(id in edited)) field.value = value; };
    },
    links(row, {id, label, options}) {
      const line = Object.assign(make(row, "span", "tictac-links"), {textContent: "Download"});
      for (const kind of options) {
        const link = Object.assign(make(line, "a"), {href: "#", textContent: kind.toUpperCase()});
        link.onclick = event => {
          event.preventDefault();
          if (event.detail < 2) report(id, {kind, name: `${label}.${kind}`});
        };
      }
      return () => {};
    },
    fold(row, {rows}) {
      const details = make(row, "details"), summary = make(details, "summary");
      addRows(details, rows);
      return ({label}) => { summary.textContent = label; };
    },
  };

  function labelled(row, tag, words) {
    const label = make(row, "label");
    label.append(words);
    const input = make(label, tag);
    input.setAttribute("aria-label", words);
    input.autocomplete = "off";  // or after Back the browser would restore it, and not what it controls
    return input;
  }

  function addCell(_, i) {
    const button = Object.assign(make(grid, "button"), {type: "button"});
    make(button, "small");
    make(button, "span");
    onClick(button, () => report("cell", shown.cells[i].name));  // even if taken: an Undo may be on its way
    button.onkeydown = event => {
      const {cols} = shown, col = i % cols;
      const step = {ArrowLeft: col ? -1 : 0, ArrowRight: col < cols - 1 ? 1 : 0, ArrowUp: -cols, ArrowDown: cols};
      if (!(event.key in step)) return;
      event.preventDefault();
      grid.children[i + step[event.key]]?.focus();
    };
  }

  function show(view, {keepInputs = false} = {}) {
    const focused = root.contains(document.activeElement) && document.activeElement;
    if (!shown) {
      addRows(top, view.rows);
      addRows(side, [view.words]);
    }
    shown = view;
    updateRows([...view.rows, view.words], keepInputs);
    if (grid.children.length !== view.cells.length) {
      grid.replaceChildren();
      view.cells.forEach(addCell);
    }
    grid.style.setProperty("--cols", view.cols);
    grid.style.setProperty("--rows", view.cells.length / view.cols);
    grid.style.setProperty("--letters", Math.max(3, ...view.cells.map(({note = ""}) => note.length)));
    view.cells.forEach(({name, mark, note = "", detail, value, lit, won, open}, i) => {
      const button = grid.children[i], hole = mark === "#";
      const looks = [hole ? "hole" : mark, value?.toString(), lit && "lit", won && "won", note.includes("\n") && "small"];
      button.className = ["tictac-cell", ...looks.filter(Boolean).map(look => `is-${look}`)].join(" ");
      button.firstChild.textContent = name;
      button.lastChild.textContent = hole ? "" : mark || note;
      button.title = `${name}, ${hole ? "a hole" : mark || detail || "empty"}${won ? ", in the winning line" : ""}`;
      button.setAttribute("aria-label", button.title);
      button.setAttribute("aria-disabled", !open);  // never disabled, so the keyboard keeps its place
    });
    if (focused && !focused.isConnected) root.focus({preventScroll: true});  // keys must stay ours
  }

  return Object.assign(show, {report});
}
