<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ origin }}{{ path }}</id>
<title>{{ title }} · Peer Revenue{{ " (invented for a demo)" if demo }}</title>
<subtitle>Thank you to arXiv for use of its open access interoperability. This service was not reviewed or approved by, nor does it necessarily express or reflect the policies or opinions of, arXiv.</subtitle>
<updated>{{ updated.isoformat() }}</updated>
<author><name>Peer Revenue</name></author>
<link rel="self" href="{{ address }}"/>
<link href="{{ origin }}{{ path }}"/>
{% block entries %}{% endblock %}
</feed>
