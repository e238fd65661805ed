# Builds a gardening site of 30 posts with layouts, includes, data and highlighted code (Debian: jekyll). An argument sets the repetitions.
%w[tmpdir fileutils digest jekyll].each { |name| require name }

FILES = {
  "_config.yml" => <<~YAML,
    title: Plot Nineteen
    url: https://plot.example
    time: 2031-12-01 12:00:00 +0000
    timezone: UTC
    permalink: /:categories/:year/:title/
    disable_disk_cache: true
    collections: { guides: { output: true, permalink: "/guides/:name/" } }
    defaults:
      - { scope: { path: "" }, values: { layout: base } }
      - { scope: { path: "", type: posts }, values: { layout: post } }
  YAML
  "_data/growers.yml" => "ada: { name: Ada Ferreira, bed: 3 }\nbo: { name: Bo Lindqvist, bed: 11 }\ncy: { name: Cy Okafor, bed: 7 }\n",
  "_data/harvest.csv" => "crop,kilos\nleek,14\nkale,9\nbeet,22\n",
  "_includes/nav.html" => %(<nav>{% for guide in site.guides %}<a href="{{ guide.url | relative_url }}">{{ guide.title }}</a>{% endfor %}</nav>),
  "_includes/card.html" => %(<li>{{ include.post.date | date: "%-d %b" }} <a href="{{ include.post.url }}">{{ include.post.title | escape }}</a></li>),
  "_layouts/base.html" => <<~HTML,
    <html><head><title>{{ page.title | default: "Home" | escape }} - {{ site.title }}</title></head>
    <body>{% include nav.html %}
    {{ content }}<footer>{{ site.posts.size }} notes, {{ site.time | date: "%Y" }}</footer></body></html>
  HTML
  "_layouts/post.html" => <<~HTML,
    ---
    layout: base
    ---
    {% assign grower = site.data.growers[page.grower] -%}
    <p>{{ grower.name }}, bed {{ grower.bed }}; {{ content | strip_html | number_of_words }} words on {{ page.tags | array_to_sentence_string }}</p>
    {{ content }}<ul>{% if page.previous %}{% include card.html post=page.previous %}{% endif %}
    {% if page.next %}{% include card.html post=page.next %}{% endif %}</ul>
  HTML
  "_guides/compost.md" => "---\ntitle: Compost\n---\n* contents\n{:toc}\n\n## Browns\n\nStraw\n: dry and slow\n\n## Greens\n\nSee [the first note]({% post_url veg/2031-01-05-note-0 %}).\n",
  "_guides/harvest.md" => "---\ntitle: Harvest\n---\n{% for row in site.data.harvest %}1. {{ row.crop | capitalize }}: {{ row.kilos | times: 2.2 | round: 1 }} lb\n{% endfor %}",
  "index.html" => <<~HTML,
    ---
    ---
    {% assign quarters = site.posts | group_by_exp: "post", "post.date | date: '%m' | plus: 2 | divided_by: 3" -%}
    {% for quarter in quarters %}<h2>Q{{ quarter.name }} ({{ quarter.size }})</h2>
    {% for post in quarter.items limit: 2 %}{% include card.html post=post %}
    {% endfor %}{% endfor %}
  HTML
  "search.json" => <<~JSON,
    ---
    layout: null
    ---
    [{% assign notes = site.posts | where: "grower", "bo" | sort: "title" %}{% for post in notes limit: 3 -%}
    {"url":{{ post.url | absolute_url | jsonify }},"text":{{ post.excerpt | strip_html | truncatewords: 6 | jsonify }}}{% unless forloop.last %},{% endunless %}
    {% endfor %}]
  JSON
  "assets/site.css" => "body { margin: 2em auto; max-width: 40em }\n"
}
CROPS = %w[leek kale beet chard fennel radish sorrel].freeze
SAMPLES = {
  "ruby" => %(def water(bed, litres: NUM)\n  bed.rows.each { |row| puts "\#{row.crop}: \#{litres / 2.0}" } # mornings only\nend),
  "python" => %(def spacing(rows):\n    return [f"{r.name}: {r.width * NUM}" for r in rows if r.sown]),
  "sql" => "SELECT crop, SUM(kilos) FROM picks WHERE week > NUM GROUP BY crop;",
  "javascript" => "const dry = beds.filter(bed => bed.moisture < NUM).map(({ name }) => `${name}!`);",
  "yaml" => "bed:\n  rows: NUM\n  crops: [leek, \"red kale\"]"
}.freeze
30.times do |i|
  crop, other = CROPS.rotate(i * 3)
  language, code = SAMPLES.to_a[i % 5]
  code = code.sub("NUM", (i + 4).to_s)
  FILES["#{%w[veg soil][i % 2]}/_posts/#{Date.new(2031, 1, 5) + i * 11}-note-#{i}.md"] = <<~MARKDOWN
    ---
    title: "#{crop.capitalize} & #{other}, week #{i + 1}"
    grower: #{%w[ada bo cy][i % 3]}
    tags: [#{crop}, #{other}, #{%w[frost slugs][i % 2]}]
    ---
    The *#{crop}* came up after #{i + 6} days -- "slow", said {{ page.grower | capitalize }} --- and the **#{other}** didn't.[^why]

    ## What we counted

    | Row | Sown | Up |
    |:----|-----:|---:|
    #{Array.new(2 + i % 4) { |row| "| #{CROPS[row]} | #{20 + i} | #{(i * 7 + row) % 20} |" }.join("\n")}

    - Thin to `#{i % 9 + 5} cm`
      - keep the ~~weak~~ strong ones
    - Read [about compost]({% link _guides/compost.md %})

    #{i % 3 == 0 ? "{% highlight #{language} linenos %}\n#{code}\n{% endhighlight %}" : "```#{language}\n#{code}\n```"}

    [^why]: The soil was #{i % 8 + 3} °C.
  MARKDOWN
end

class TagPages < Jekyll::Generator
  def generate(site)
    site.tags.each_key do |tag|
      page = Jekyll::PageWithoutAFile.new(site, site.source, "tags", "#{tag}.html")
      page.data.merge!("layout" => "base", "title" => tag)
      page.content = "{% for post in site.tags[page.title] %}{% include card.html post=post %}{% endfor %}"
      site.pages << page
    end
  end
end

Dir.mktmpdir("site") do |root|
  FILES.each do |name, text|
    FileUtils.mkdir_p(File.dirname(path = File.join(root, name)))
    File.write(path, text)
  end
  Jekyll.logger.log_level = :error
  Dir.chdir(root) do
    Integer(ARGV[0] || 64).times do
      FileUtils.rm_rf("_site")
      Jekyll::Cache.base_cache.each_value(&:clear)
      Jekyll::Site.new(Jekyll.configuration("source" => root, "destination" => "#{root}/_site")).process
    end
    Dir.glob("**/*.*", base: "_site").sort.each do |name|
      text = File.binread("_site/#{name}")
      puts "#{Digest::MD5.hexdigest(text)[0, 8]} #{text.size.to_s.rjust(5)} #{name}"
    end
    %w[index.html search.json guides/compost/index.html veg/2031/note-10/index.html].each { |name| puts "--- #{name}", File.read("_site/#{name}") }
  end
end
