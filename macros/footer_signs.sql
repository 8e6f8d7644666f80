{#- The signs by which footers.sql knows a totals row or a footer from its label. -#}

{#- Anything but a letter or a digit, as a pattern. \W would match the é of Sumé. -#}
{% macro word_gap() -%}
    [^a-z0-9\x{c0}-\x{36f}]
{%- endmacro %}


{#- True if a label starts or ends with "total" or "subtotal". Its sum may follow, as in "Grand total: 120". -#}
{% macro is_total(label) -%}
    {%- set gap = word_gap() -%}
    {%- set word = '((sub|sous|grand)' ~ gap ~ '*)?tota(l|ls|is|le|les|ux)' -%}
    {%- set starts = gap ~ '*' ~ word ~ '(' ~ gap ~ '.*)?' -%}
    {%- set ends = '.*' ~ gap ~ word ~ gap ~ '*(: *[\\d.,]+)?' -%}
    {{ spells(label, starts ~ '|' ~ ends) }}
{%- endmacro %}


{#- True wherever is_total() is, and for few other labels. It is much quicker. -#}
{% macro could_be_total(label) -%}
    {{ label }} ilike '%tota%'
{%- endmacro %}


{#- True for "Sum", "Count" or "Average", alone or as in "Soma geral" and "Count: 120". -#}
{% macro is_summary(label) -%}
    {%- set gap = word_gap() -%}
    {%- set before = gap ~ '*((grand|sub)' ~ gap ~ '*)?' -%}
    {%- set after = '(' ~ gap ~ '+g[eé]n?[eé]?rale?)?' ~ gap ~ '*(: *[\\d.,]+)?' -%}
    {%- set word = '(sum|soma|somme|count|contagem|average|avg|mean|m[eé]dia|moyenne)' -%}
    {{ spells(label, before ~ word ~ after) }}
{%- endmacro %}


{#- True for what an export writes below its rows, such as "(10 rows affected)" or "Source: IBGE". -#}
{% macro is_export_note(label) -%}
    {%- set row_count = '\\W*\\d[\\d.,]* (row|record|linha|registro|ligne)s?( \\w+)?\\W*' -%}
    {%- set made_on = '(exported|generated|exportado|gerado) .*' -%}
    {%- set titled = '(source|fonte|applied filters|filtros aplicados) ?:.*' -%}
    {{ spells(label, [row_count, made_on, titled] | join('|')) }}
{%- endmacro %}


{#-
    True for a row that has neither an id nor any other word, in a file whose first row has one of
    Olist's ids of 32 characters. An id of the owner's, such as SKU-1001, is one word that has both
    a letter and a digit.
-#}
{% macro lacks_olists_id(table, name) -%}
    {%- set id = parse_text(raw_column(name), table.na_is) -%}
    {%- set other_values -%}
        concat(''{% for other in table.columns if other != name %}, {{ raw_column(other) }}{% endfor %})
    {%- endset -%}
    (
        (select strlen({{ raw_column(name) }}) = 32 from {{ table.relation }} where rowid = 0)
        and not regexp_full_match({{ id }}, '(?i)\w{32}|\S*([a-z]\S*\d|\d\S*[a-z])\S*')
        and not regexp_matches({{ other_values }}, '(?i)[a-z]')
    )
{%- endmacro %}
