{#-
    The totals rows and footers of the raw tables. A row is known by a label, such as "SP Total", or
    by a number that is the sum of the others. Each finding says which of these signs it has:

    total   The label has the word "total".
    sum     The number is the sum of the others.
    footer  The label could also be real data, such as the town of Contagem ("count"). So it counts
            only in the last row, where a footer would be.
-#}
{% macro footers(tables) %}
    select
        file_name,
        column_name,
        row_number,
        null as row_key,
        value,
        {{ footer_problem() }} as problem
    from (
        {{ known_by_label(tables) }}

        {% for table in tables if not table.on_kaggle and amount_columns(table, number_kinds()) %}
            union all by name
            {{ known_by_sum(table) }}
        {% endfor %}
    )
    where not list_contains([lower({{ single_spaced('entry') }}) for entry in not_totals], lower(label))
    {# A row is listed once, however many signs it has. -#}
    qualify row_number() over (
        partition by file_name, row_number
        order by list_position(['total', 'sum', 'footer'], sign), column_name
    ) = 1
{% endmacro %}


{#- What a finding means, and what to do if the row is real data. -#}
{% macro footer_problem() -%}
    concat(
        case sign
            when 'total' then 'a totals row'
            when 'sum' then 'a totals row, since its number is the sum of the others'
            when 'footer' then 'the last row looks like a totals row or a footer'
        end,
        '; delete it or, if it is real data, ',
        case
            when label = '' then 'give it a value in the file''s first column'
            else 'put this in the meta of its table in models/sources.yml: not_totals: '
                || {{ yaml_list('list_append(not_totals, label)') }}
        end,
        case
            when sign != 'sum' and is_own_file
                then '; or, if the column holds free text such as remarks, declare it with kind: comment'
        end
    )
{%- endmacro %}


{#- The findings that have the sign total or footer. -#}
{% macro known_by_label(tables) %}
    select
        *,
        {{ single_spaced('value') }} as label,
        case
            when {{ is_total('label') }} then 'total'
            when not is_last then null
            when lacks_id or {{ is_export_note('label') }} then 'footer'
            {# A sum or an average needs a row above it. -#}
            when row_number > 1 and {{ is_summary('label') }} then 'footer'
        end as sign
    from (
        {% for table in tables %}
            {{ labels_with_total(table) }}
            union all
            {{ labels_of_last_row(table) }}
            {{ 'union all' if not loop.last }}
        {% endfor %}
    )
    where
        (is_last or {{ could_be_total('value') }})
        and not list_contains(comment_columns, column_name)
        and sign is not null
{% endmacro %}


{#-
    The labels of each row that could be a totals row. A row's labels are its first value, which SQL
    calls #1, and its declared texts, keywords and ids.
-#}
{% macro labels_with_total(table) %}
    {% set columns = ['#1'] %}
    {% for name in columns_of_kind(table, text_kinds()) %}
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
    {{ raw_names(columns_of_kind(table, ['comment'])) }} as comment_columns,
    {{ not table.on_kaggle }} as is_own_file,
    {{ list_literal(table.not_totals) }} as not_totals
{%- endmacro %}


{#- A text with one space between its words, and none around them. -#}
{% macro single_spaced(text) -%}
    trim(regexp_replace({{ text }}, '[\s{{ padding() }}]+', ' ', 'g'))
{%- endmacro %}


{#-
    A list of texts as it is typed in YAML: [Total Express, 'Total: SP']. Plain words need no quotes,
    unless YAML gives them a meaning.
-#}
{% macro yaml_list(texts) -%}
    '[' || array_to_string([
        case
            when regexp_full_match(item, '(?i)[a-z][\w \x{c0}-\x{36f}]*')
                and not {{ spells('item', 'true|false|yes|no|on|off|null') }}
                then item
            else '''' || replace(item, '''', '''''') || ''''
        end
        for item in {{ texts }}
    ], ', ') || ']'
{%- endmacro %}
