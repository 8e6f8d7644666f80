{#-
    An aggregate adds up to the tables below it. Each entry of `to` has a relation and its figures,
    one to a line: an aggregate of the tested model, " = ", and an aggregate of that relation.
-#}

{% test reconciles(model, to) %}
    {% for other in to %}
        {% set figures = other.figures.strip().splitlines() %}
        {% set here = [] %}
        {% set there = [] %}
        {% for figure in figures %}
            {% set left, right = figure.split(' = ', 1) %}
            {% do here.append(left) %}
            {% do there.append(right) %}
        {% endfor %}
        {{ 'union all' if not loop.first }}
        from (
            select
                unnest({{ list_literal(figures) }}) as figure,
                unnest((select [{{ here | join(', ') }}] from {{ model }})) as here,
                unnest((select [{{ there | join(', ') }}] from {{ other.relation }})) as there,
        )
        where coalesce(here, 0) != coalesce(there, 0)
    {% endfor %}
{% endtest %}
