// Puts several texts in one place, which has room for the largest, so that a change moves nothing.
// Returns the function that shows one of them.
function stack(parent, texts) {
  const place = make(parent, "span", "tictac-stack");
  const spans = texts.map(textContent => Object.assign(make(place, "span"), {textContent}));
  const show = wanted => spans.forEach((span, i) => { span.style.visibility = i === wanted ? "" : "hidden"; });
  show(0);
  return show;
}

// Steps through ready-made frames, for the widget and for the page. A frame is {src, width, sentence, box}.
// Calls `report` with each step that the reader goes to, and returns the function that shows one.
function mountSteps(root, {frames, seconds, labels, dark}, report) {
  claim(root);
  const row = make(root, "div", "tictac-row");
  const button = (textContent, action) => onClick(Object.assign(make(row, "button"), {type: "button", textContent}), action);
  let step = 0, timer = null;
  const back = button(labels.back, () => { pause(); go(step - 1); });
  const forward = button(labels.forward, () => { pause(); go(step + 1); });
  const play = button("", () => {
    if (timer) return pause();
    timer = setInterval(() => go(step + 1), 1000 * seconds);
    labelPlay(1);
    go((step + 1) % frames.length);
  });
  const labelPlay = stack(play, [labels.play, labels.pause]), count = make(row, "span", "tictac-key");
  const sentence = make(root, "div", "tictac-sentence"), say = stack(sentence, frames.map(frame => frame.sentence));
  const pane = make(root, "div", "tictac-tree"), image = make(pane, "img", dark ? "is-dark" : "");
  image.onload = () => isInView(frames[step].box) || centre(pane, image, frames[step].box);
  sentence.setAttribute("role", "status");
  root.addEventListener("keydown", event => ({ArrowLeft: back, ArrowRight: forward})[event.key]?.click());

  function isInView([left, top, right, bottom]) {
    const x = part => part * image.clientWidth - pane.scrollLeft, y = part => part * image.clientHeight - pane.scrollTop;
    return x(left) >= 0 && x(right) <= pane.clientWidth && y(top) >= 0 && y(bottom) <= pane.clientHeight;
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    labelPlay(0);
  }

  function go(wanted) {
    show(Math.max(0, Math.min(wanted, frames.length - 1)));
    if (step === frames.length - 1 || !root.isConnected) pause();
    report(step);
  }

  function show(wanted) {
    const frame = frames[step = wanted];
    Object.assign(image, {src: frame.src, width: frame.width, alt: frame.sentence});
    image.style.minWidth = `${0.6 * frame.width}px`;  // any smaller is illegible, so it scrolls
    say(step);
    count.textContent = `${step} / ${frames.length - 1}`;
    back.setAttribute("aria-disabled", step === 0);
    forward.setAttribute("aria-disabled", step === frames.length - 1);
  }

  show(0);
  return show;
}
