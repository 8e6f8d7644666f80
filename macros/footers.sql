{#-
    The totals rows and footers of the raw tables. They are known by a label, such as "SP Total".

    The word "total" is a fault in any row. The other signs could be real data, such as the town of
    Contagem ("count"), so they count only in the last row, where a footer would be.
-#}
{% macro footers(tables) %}
    select
        file_name,
        column_name,
        row_number,
        null as row_key,
        value,
        concat(
            case when is_total then 'a totals row' else 'the last row looks like a totals row or a footer' end,
            '; delete it or, if it is real data, put this in the meta of its table in models/sources.yml: not_totals: ',
            {{ yaml_list('list_append(not_totals, left(label, 80))') }}
        ) as problem
    from (
        select *, {{ single_spaced('value') }} as label, {{ is_total('label') }} as is_total
        from (
            {% for table in tables %}
                {{ labels_with_total(table) }}
                union all
                {{ labels_of_last_row(table) }}
                {{ 'union all' if not loop.last }}
            {% endfor %}
        )
        where is_last or {{ could_be_total('value') }}
    )
    where
        case
            when is_total then true
            {# A sum needs a row above it. -#}
            when is_last then lacks_id or {{ is_export_note('label') }} or (row_number > 1 and {{ is_sum('label') }})
        end
        and len([phrase for phrase in not_totals if contains(lower(label), lower({{ single_spaced('phrase') }}))]) = 0
    {# A row is listed once, however many of its labels are at fault. -#}
    qualify row_number() over (partition by file_name, row_number order by is_total desc, column_name) = 1
{% endmacro %}


{#-
    The labels of each row that could be a totals row. A row's labels are its first value, which SQL
    calls #1, and its declared texts, keywords and ids.
-#}
{% macro labels_with_total(table) %}
    {% set columns = ['#1'] %}
    {% for name, rule in table.columns.items() if rule.kind in ('text', 'keyword', 'id') %}
        {% do columns.append(raw_column(name)) %}
    {% endfor %}
    select {{ labels(table, columns) }}, false as is_last, false as lacks_id
    from {{ table.relation }}
    where
        {%- for column in columns %}
            {{ could_be_total(column) }} {{ 'or' if not loop.last }}
        {%- endfor %}
{% endmacro %}


{#- The last row's first value, and the first value of its key or else of its declared columns. -#}
{% macro labels_of_last_row(table) %}
    {% set name = (table.key or table.columns) | first %}
    {% set lacks_id = lacks_olists_id(table, name) if table.columns[name].kind == 'id' else 'false' %}
    select {{ labels(table, [raw_column(name), '#1']) }}, true as is_last, unnest([{{ lacks_id }}, false]) as lacks_id
    from {{ table.relation }}
    where rowid = (select max(rowid) from {{ table.relation }})
{% endmacro %}


{#- A select list that gives one row for each of these columns. alias() is a column's name. -#}
{% macro labels(table, columns) -%}
    {{ literal(table.file) }} as file_name,
    rowid + 1 as row_number,
    unnest([{% for column in columns %}trim(alias({{ column }})), {% endfor %}]) as column_name,
    unnest([{{ columns | join(', ') }}]) as value,
    {{ list_literal(table.not_totals) }} as not_totals
{%- endmacro %}


{#- A text with one space between its words, and none around them. -#}
{% macro single_spaced(text) -%}
    trim(regexp_replace({{ text }}, '[\s{{ padding() }}]+', ' ', 'g'))
{%- endmacro %}


{#- A list of texts as it is typed in YAML: [Total Express, 'Total: SP']. Plain words need no quotes. -#}
{% macro yaml_list(texts) -%}
    '[' || array_to_string([
        case
            when regexp_full_match(item, '(?i)[a-z][\w \x{c0}-\x{36f}]*') then item
            else '''' || replace(item, '''', '''''') || ''''
        end
        for item in {{ texts }}
    ], ', ') || ']'
{%- endmacro %}
