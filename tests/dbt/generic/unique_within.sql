{#- A key of two columns: no value of the tested column repeats within one value of `group`. -#}

{% test unique_within(model, column_name, group) %}
    select
        {{ group }},
        {{ column_name }},
        count(*) as row_count,
    from {{ model }}
    group by {{ group }}, {{ column_name }}
    having count(*) > 1
{% endtest %}
