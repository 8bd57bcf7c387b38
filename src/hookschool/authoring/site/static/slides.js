// One slide at a time. Its number is in the address, so a reload or a link finds it again.
const slides = [...document.querySelectorAll(".slide")];
const byId = (id) => document.getElementById(id);
const within = (number) => Math.min(Math.max(number, 1), slides.length);
const current = () => within(parseInt(location.hash.slice(1)) || 1);

function show() {
  slides.forEach((slide, index) => slide.classList.toggle("away", index + 1 !== current()));
  byId("place").value = `${current()} / ${slides.length}`;
  scrollTo(0, 0);
}

function move(step) {
  location.replace(`#${within(current() + step)}`);
}

function toggleNotes() {
  byId("notes").ariaPressed = document.body.classList.toggle("with-notes");
}

byId("back").onclick = () => move(-1);
byId("next").onclick = () => move(1);
byId("notes").onclick = toggleNotes;
addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
  if (step) {
    event.preventDefault();
    move(step);
  } else if (event.key.toLowerCase() === "n") {
    toggleNotes();
  }
});
show();
