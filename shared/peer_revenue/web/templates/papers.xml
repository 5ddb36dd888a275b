{% extends "feed.xml" %}
{% block entries %}
{% if following %}<link rel="next" href="{{ origin }}{{ following }}"/>{% endif %}
{% if rest %}
{# Few feed readers follow the link above, so an entry says what is missing. #}
<entry>
<id>{{ address }}#more-{{ rest.day }}</id>
{% if rest.among %}
<title>{{ rest.among|counted("paper") }} up to {{ rest.day|weekday }}, of which {{ rest.papers|figure(0) }} did not fit in this feed</title>
{% else %}
<title>{{ rest.papers|counted("more paper") }} from {{ rest.day|weekday }} did not fit in this feed</title>
{% endif %}
<updated>{{ announcement(rest.day).isoformat() }}</updated>
<link href="{{ origin }}{{ rest.path }}"/>
<summary>Open this entry to read them on the site. A feed of fewer categories or a narrower search would hold them all.</summary>
</entry>
{% endif %}
{% for entry in entries %}{{ entry }}
{% endfor %}
{% endblock %}
