{% extends "feed.xml" %}
{% from "parts/reason.html" import causes, reason %}
{% block entries %}
{% for new in new_words %}
<entry>
<id>{{ origin }}/words/{{ new.ticker }}</id>
<title>{{ new.name }} (${{ new.ticker }})</title>
<updated>{{ announcement(new.day).isoformat() }}</updated>
<link href="{{ origin }}/words/{{ new.ticker }}"/>
<summary type="html">{% filter forceescape %}<p>{{ reason(new) }}</p>{{ causes(new, origin) }}{% endfilter %}</summary>
</entry>
{% endfor %}
{% endblock %}
