# A page that draws speedscope's data as a flame graph. It loads nothing, and puts names into the document only as text.

module RVM
  class Profile
    module FlameGraph
      STYLE = <<~CSS.freeze
        body { margin: 1em; font: 14px system-ui, sans-serif; color: #1c1c1c; background: #fff; }
        h1 { margin: 0 0 .5em; font-size: 1.2em; }
        header { position: sticky; top: 0; z-index: 1; background: #fff; }
        #legend span { display: inline-block; margin: 0 .4em .4em 0; padding: .15em .5em; }
        #details { min-height: 2.8em; margin: .5em 0; overflow-wrap: anywhere; }
        #graph { position: relative; }
        #graph button { position: absolute; height: 20px; padding: 0; overflow: hidden; border: 0; color: inherit;
          box-shadow: inset -1px -1px #fff; font: 12px monospace; text-align: left; text-indent: 3px;
          white-space: pre; cursor: pointer; }
        #graph button:hover, #graph button:focus { filter: brightness(.88); }
        .interpreted { background: #f6c177; } .compiled { background: #9fd8a3; } .core { background: #a8c8f0; }
        .extension { background: #cdb4ee; } .GC { background: #f2a1a1; } .JIT { background: #cfcfcf; }
        #graph .found { background: #fff04d; }
      CSS

      SCRIPT = <<~'JS'.freeze
        "use strict";
        const ROW_HEIGHT = 20, NARROWEST = 0.0005;
        const byId = (id) => document.getElementById(id);
        const data = JSON.parse(byId("data").textContent);

        // `kinds` has the time of each kind spent in a node itself, and `below` also that of its callees.
        const makeNode = (frame, parent) => ({ frame, parent, total: 0, kinds: {}, below: {}, children: new Map() });
        const root = makeNode({ name: "all" }, null);

        function childOf(node, frame) {
          if (!node.children.has(frame)) node.children.set(frame, makeNode(frame, node));
          return node.children.get(frame);
        }

        for (const profile of data.profiles) {
          const top = data.profiles.length > 1 ? childOf(root, { name: profile.name }) : root;
          profile.samples.forEach((stack, index) => {
            const seconds = profile.weights[index], kind = profile.kinds[index];
            const leaf = stack.reduce((node, frame) => childOf(node, data.shared.frames[frame]), top);
            leaf.kinds[kind] = (leaf.kinds[kind] || 0) + seconds;
            for (let node = leaf; node; node = node.parent) {
              node.total += seconds;
              node.below[kind] = (node.below[kind] || 0) + seconds;
            }
          });
        }

        const share = (seconds) => `${(100 * seconds / (root.total || 1)).toFixed(1)}%`;
        const heaviest = (kinds) => Object.keys(kinds).sort((a, b) => kinds[b] - kinds[a])[0];
        const nameOf = ({ name, file, line }) => file ? `${name} (${file}:${line})` : name;
        const isFound = (node) => byId("search").value !== "" &&
          nameOf(node.frame).toLowerCase().includes(byId("search").value.toLowerCase());

        function describe(node) {
          const own = Object.entries(node.kinds).map(([kind, seconds]) => `${kind} ${share(seconds)}`).join(", ");
          return `${nameOf(node.frame)}: ${node.total.toFixed(3)} s, ${share(node.total)}${own && `; itself ${own}`}`;
        }

        let focus = root;

        function drawBox(node, left, width, depth) {
          const box = document.createElement("button");
          box.textContent = node.frame.name;
          box.title = describe(node);
          box.className = isFound(node) ? "found" : heaviest(node.kinds) || heaviest(node.below) || "JIT";
          Object.assign(box.style, { left: `${100 * left}%`, width: `${100 * width}%`, top: `${depth * ROW_HEIGHT}px` });
          box.onmouseenter = box.onfocus = () => { byId("details").textContent = box.title; };
          box.onclick = () => { focus = node; draw(); };
          byId("graph").append(box);
        }

        // Returns the number of rows down to the deepest box.
        function drawTree(node, left, depth) {
          const width = focus.total ? node.total / focus.total : 1;
          if (width < NARROWEST) return depth;
          drawBox(node, left, width, depth);
          let rows = depth + 1;
          for (const child of [...node.children.values()].sort((a, b) => b.total - a.total)) {
            rows = Math.max(rows, drawTree(child, left, depth + 1));
            left += child.total / focus.total;
          }
          return rows;
        }

        function secondsFound(node) {
          return isFound(node) ? node.total : [...node.children.values()].reduce((sum, c) => sum + secondsFound(c), 0);
        }

        function draw() {
          const callers = [];
          for (let node = focus.parent; node; node = node.parent) callers.unshift(node);
          byId("graph").replaceChildren();
          callers.forEach((node, depth) => drawBox(node, 0, 1, depth));
          byId("graph").style.height = `${drawTree(focus, 0, callers.length) * ROW_HEIGHT}px`;
          byId("found").textContent = byId("search").value && `${share(secondsFound(root))} of the time`;
        }

        const subject = data.profiles.length > 1 ? `${data.profiles.length} processes` : data.profiles[0].name;
        document.title = byId("title").textContent = `${subject}: ${root.total.toFixed(2)} s of processor time`;
        for (const label of byId("legend").children) {
          label.textContent = `${label.className} ${share(root.below[label.className] || 0)}`;
        }
        byId("search").oninput = draw;
        document.onkeydown = (event) => { if (event.key === "Escape") { focus = root; draw(); } };
        draw();
      JS

      def self.page(json) = <<~HTML
        <!DOCTYPE html>
        <html lang="en">
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width">
        <meta http-equiv="Content-Security-Policy"
              content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
        <title>rvm profile</title>
        <style>
        #{STYLE}</style>
        <header>
        <h1 id="title">rvm profile</h1>
        <div id="legend">#{KINDS.map { |kind| %(<span class="#{kind}"></span>) }.join}</div>
        <label>Find <input id="search" type="search"></label> <span id="found"></span>
        <p id="details">Callers are above what they call. Click a box to widen it, and press Escape to go back.</p>
        </header>
        <main id="graph"></main>
        <script id="data" type="application/json">
        #{json}</script>
        <script>
        #{SCRIPT}</script>
        </html>
      HTML
    end
  end
end
