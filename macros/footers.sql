{#-
    The totals rows and footers of a raw table. They are known by their label, which is the value in
    the first column of the key, or else in the first declared column.

    The word "total" is a fault in any row. The other signs could be real data, such as the town of
    Contagem ("count"), so they count only in the last row, where a footer would be.
-#}
{% macro footers(table) %}
    {% set name = (table.key or table.columns) | first %}
    {% set label = raw_column(name) %}
    {% set is_total = is_summary_label(label, 'tota(l|ls|is|ux)') %}
    select
        {{ literal(table.file) }} as file_name,
        {{ literal(name) }} as column_name,
        rowid + 1 as row_number,
        null as row_key,
        {{ label }} as value,
        case
            when {{ is_total }} then 'a totals row; delete it'
            else 'the last row looks like a totals row or a footer; delete it or, if it is real data, move it above another row'
        end as problem
    from {{ table.relation }}
    where case
        when {{ is_total }} then true
        when rowid = (select max(rowid) from {{ table.relation }}) then
            {# A sum needs a row above it. -#}
            (rowid > 0 and {{ is_summary_label(label, 'sum|soma|somme|count|contagem') }})
            or {{ is_export_note(label) }}
            {% if table.columns[name].kind == 'id' %}
                or {{ lacks_olists_id(table, name) }}
            {% endif %}
    end
{% endmacro %}


{#- True for one of `words`, alone or as in "Grand total", "Total geral" and "Total: 120". -#}
{% macro is_summary_label(label, words) -%}
    {#- Anything but a letter or a digit. \W would match the é of Sumé. -#}
    {%- set gap = '[^\\w\\x{c0}-\\x{36f}]' -%}
    {%- set before = gap ~ '*((grand|sub)' ~ gap ~ '*)?' -%}
    {%- set after = '(' ~ gap ~ '+g[eé]n?[eé]?ral)?' ~ gap ~ '*(: *[\\d.,]+)?' -%}
    {{ spells(label, before ~ '(' ~ words ~ ')' ~ after) }}
{%- endmacro %}


{#- True for what an export writes below its rows, such as "(10 rows affected)" or "Source: IBGE". -#}
{% macro is_export_note(label) -%}
    {%- set row_count = '\\W*(total\\W+)?\\d[\\d.,]* (row|record|linha|registro|ligne)s?( \\w+)?\\W*' -%}
    {%- set made_on = '(exported|generated|exportado|gerado) .*' -%}
    {%- set titled = '(source|fonte|applied filters|filtros aplicados) ?:(?s).*' -%}
    {{ spells(label, [row_count, made_on, titled] | join('|')) }}
{%- endmacro %}


{#-
    True for a row that has neither an id nor any other word, in a file whose first row has one of
    Olist's ids of 32 characters. An id of the owner's, such as SKU-1001, is one word that has both
    a letter and a digit.
-#}
{% macro lacks_olists_id(table, name) -%}
    {%- set id = parse_text(raw_column(name)) -%}
    {%- set other_values -%}
        concat(''{% for other in table.columns if other != name %}, {{ raw_column(other) }}{% endfor %})
    {%- endset -%}
    (
        (select strlen({{ raw_column(name) }}) = 32 from {{ table.relation }} where rowid = 0)
        and not regexp_full_match({{ id }}, '(?i)\w{32}|\S*([a-z]\S*\d|\d\S*[a-z])\S*')
        and not regexp_matches({{ other_values }}, '(?i)[a-z]')
    )
{%- endmacro %}


{#-
    False for those of Olist's files in which a totals row or a footer would break another rule, for
    example by having no state. They are the large files, so it saves time not to search them.
-#}
{% macro could_hide_a_footer(table) %}
    {% for rule in table.columns.values() if table.on_kaggle and rule.required %}
        {% if rule.found_in or rule.kind in ('status', 'state', 'coordinate') %}
            {% do return(false) %}
        {% endif %}
    {% endfor %}
    {% do return(true) %}
{% endmacro %}
