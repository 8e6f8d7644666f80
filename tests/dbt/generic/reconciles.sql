{#-
    An aggregate adds up to the tables below it. Each entry of `to` has a relation and its figures:
    an aggregate of the tested model, and the aggregate of that relation which must equal it.
-#}

{% test reconciles(model, to) %}
    {% for other in to %}
        {{ 'union all' if not loop.first }}
        select
            figure,
            here,
            {{ literal(other.relation.identifier) }} as other_table,
            there,
        from (
            select
                unnest([{% for figure in other.figures %}{{ literal(figure) }}, {% endfor %}]) as figure,
                unnest((select [{{ other.figures.keys() | join(', ') }}], from {{ model }})) as here,
                unnest((select [{{ other.figures.values() | join(', ') }}], from {{ other.relation }})) as there,
        )
        where coalesce(here, 0) != coalesce(there, 0)
    {% endfor %}
{% endtest %}
