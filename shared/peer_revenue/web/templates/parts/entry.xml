<entry>
<id>https://arxiv.org/abs/{{ paper.id }}</id>
<title>{{ "[Withdrawn] " if paper.withdrawn }}{{ paper.title_plain }}</title>
{% if paper.appeared.exact %}<published>{{ announcement(paper.appeared.day).isoformat() }}</published>{% endif %}
{# A feed reader takes the new text only if this has moved. #}
<updated>{{ announcement([day, paper.updated]|max).isoformat() }}</updated>
{% for name in paper.first_authors(30) %}<author><name>{{ name }}</name></author>{% endfor %}
{% for category in paper.categories %}<category term="{{ category }}"/>{% endfor %}
<link href="{{ origin }}/abs/{{ paper.id }}"/>
{% if not demo and not paper.withdrawn %}<link rel="related" type="application/pdf" href="https://arxiv.org/pdf/{{ paper.id }}"/>{% endif %}
<summary type="html">
{%- if note %}{{ "<p><em>%s</em></p> "|safe|format(note)|forceescape }}{% endif %}
{%- if paper.withdrawn %}{{ "<p><strong>This paper has been withdrawn.</strong> " ~ html(paper.comments_html) ~ "</p> " }}{% endif %}
{{- html(paper.abstract_html) }}</summary>
</entry>
