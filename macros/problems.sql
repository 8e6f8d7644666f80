{#- A query for every value and row that breaks a rule of sources.yml. -#}
{% macro broken_rules(declared) %}
    {% set tables = declared.values() | selectattr('file') | list %}
    {{ bad_values(tables) }}

    union all {{ footers(tables) }}

    {% for table in tables %}
        {% if table.key %}
            union all {{ repeated_keys(table) }}
        {% endif %}

        {% for name, rule in table.columns.items() if rule.found_in %}
            union all {{ broken_links(table, name, declared[rule.found_in]) }}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{#- Every value on which typed_source() raises an error, and why. -#}
{% macro bad_values(tables) %}
    {#- Columns that are read in the same way share one query, which keeps the view small. #}
    {% set groups = {} %}
    {% for table in tables %}
        {% set key = row_key(table) %}
        {% set date_order = join_date_order(table) %}
        {% for name, rule in table.columns.items() %}
            {% set cells %}
                select
                    {{ literal(table.file) }} as file_name,
                    {{ literal(name) }} as column_name,
                    rowid + 1 as row_number,
                    {{ key }} as row_key,
                    {{ raw_column(name) }} as value,
                    {{ rule.required }} as is_required,
                    {{ name in table.key }} as is_key,
                    {{ '_date_order,' if is_dated(rule.kind) }}
                from {{ table.relation }} {{ date_order if is_dated(rule.kind) }}
            {% endset %}
            {% set reading = [rule.kind, table.decimal_mark, table.date_order, table.na_is, table.on_kaggle] | join(' ') %}
            {% do groups.setdefault(reading, {'kind': rule.kind, 'table': table, 'cells': []}) %}
            {% do groups[reading].cells.append(cells) %}
        {% endfor %}
    {% endfor %}

    {% for group in groups.values() %}
        {% set na_is = na_meaning(group.table, group.kind) %}
        select
            file_name,
            column_name,
            row_number,
            row_key,
            value,
            case
                when {{ is_missing('value', na_is) }} then {{ why_required(group.table) }}
                {%- if na_is == 'unstated' %}
                    when {{ spells('value', na_words()) }}
                        {# With the word in it, each different word is a problem of its own, and so is shown. -#}
                        then trim(value, '{{ padding() }}') || ' could be real text, such as a name or a code, '
                            || 'or a missing value, as R or Python writes it; '
                            || 'in models/sources.yml, add one of these to the meta of this table: na_is: text, or na_is: missing'
                {%- endif %}
                when {{ is_error_cell('value') }}
                    then 'a spreadsheet''s error in place of a value; mend the formula, or take the value from the original file'
                else {{ why_unreadable('value', group.kind, group.table) }}
            end as problem
        from ({{ group.cells | join('union all') }})
        where
            {%- if group.kind in ('text', 'keyword') and na_is != 'unstated' %}
                {# Such a text, if it may be missing, can only be wrong as an error cell. -#}
                (is_required or {{ could_be_error_cell('value') }}) and
            {%- endif %}
            {# A `case`, unlike an `and`, makes sure that only unread values meet the slow second test. -#}
            case
                when {{ parse('value', group.kind, group.table) }} is null
                    then is_required or not {{ is_missing('value', na_is) }}
            end
        {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}


{#- What to say of a missing value in a column that is required. The query needs the column is_key. -#}
{% macro why_required(table) -%}
    'a value is required'
    {%- if not table.on_kaggle %}
        || case when is_key then ', because a key needs a value' else '' end
        || '; delete the row if it holds a total or, if blanks are real, give the column required: false in models/sources.yml'
    {%- endif -%}
{%- endmacro %}


{#- Why parse() gives null for a value that is neither missing nor an error cell. -#}
{% macro why_unreadable(column, kind, table) -%}
    {%- if kind == 'timestamp' -%}
        {{ why_not_a_timestamp(column, table) }}
    {%- elif kind == 'date' -%}
        {{ why_not_a_date(column, table) }}
    {%- elif kind in number_kinds() -%}
        {{ why_not_a_number(column, kind, table) }}
    {%- else -%}
        {{ literal({
            'id': 'a spreadsheet has rounded the id as if it were a number; take it from the original file',
            'status': 'not a known order status; if it is a true one, choose its list under order_statuses in dbt_project.yml: open, delivered or canceled',
            'state': 'not the two-letter code of a Brazilian state',
            'zip': 'not a zip prefix of up to five digits',
            'score': 'not a score from 1 to 5',
            'flag': 'not 1 or 0, true or false, or yes or no',
            'coordinate': 'not a number of degrees from -180 to 180',
        }.get(kind, 'not readable as ' ~ kind)) }}
    {%- endif -%}
{%- endmacro %}


{#- Every row of a raw table whose key is on another row too. -#}
{% macro repeated_keys(table) %}
    {#- The parts are numbered, because a column's own name could be one that this query uses. #}
    {% set parts = {} %}
    {% for name in table.key %}
        {% do parts.update({'part_' ~ loop.index: name}) %}
    {% endfor %}
    {% set key = parts | join(', ') %}
    {% set rows %}(
        select
            rowid + 1 as row_number,
            {%- for part, name in parts.items() %}
                {{ key_part(table, name) }} as {{ part }},
            {%- endfor %}
        from {{ rows_for_reading(table, table.key) }}
    ){% endset %}
    select
        {{ literal(table.file) }} as file_name,
        {{ literal(table.key | join(' + ')) }} as column_name,
        row_number,
        null as row_key,
        concat_ws(' + ', {{ key }}) as value,
        'the same key is on more than one row' as problem
    from {{ rows }}
    semi join (select {{ key }} from {{ rows }} group by all having count(*) > 1) using ({{ key }})
{% endmacro %}


{#- One column of a key. A null equals no other null, so a value that may be missing becomes ''. -#}
{% macro key_part(table, name) -%}
    {%- if table.columns[name].required -%}
        {{ parse_column(table, name) }}
    {%- else -%}
        {%- set na_is = na_meaning(table, table.columns[name].kind) -%}
        coalesce(
            ({{ parse_column(table, name) }})::varchar,
            case when {{ is_missing(raw_column(name), na_is) }} then '' end
        )
    {%- endif -%}
{%- endmacro %}


{#- The rows of a raw table whose value in the column `name` is not in that of the table `other`. -#}
{% macro broken_links(table, name, other) %}
    select
        {{ literal(table.file) }} as file_name,
        {{ literal(name) }} as column_name,
        row_number,
        null as row_key,
        value,
        {{ literal('the ' ~ name | replace('_id', '') ~ ' is not in the ' ~ other.name ~ ' file') }} as problem
    from (
        select rowid + 1 as row_number, ({{ parse_column(table, name) }})::varchar as value
        from {{ rows_for_reading(table, [name]) }}
    )
    anti join (
        select ({{ parse_column(other, name) }})::varchar as known
        from {{ rows_for_reading(other, [name]) }}
        union all
        select null  -- A missing value breaks no link.
    ) on value is not distinct from known
{% endmacro %}


{#- Each date of `rows` that breaks one of the date_rules(). -#}
{% macro impossible_dates(rows, rules) %}
    select file_name, fault.column_name, row_number, row_key, fault.value, fault.problem
    from (
        select
            file_name,
            row_number,
            row_key,
            unnest([
                {%- for column, rule in rules.items() %}
                    {'column_name': '{{ column }}', 'value': {{ column }}::varchar, 'problem': {{ rule }}},
                {%- endfor %}
            ]) as fault
        from {{ rows }}
        cross join (select max(loaded_at_utc) as loaded_at_utc from {{ source('olist_load', 'loaded_files') }})
        where coalesce({{ rules.values() | join(', ') }}) is not null
    )
    where fault.problem is not null
{% endmacro %}


{#- Some columns of a raw table with each row's number. Unlike typed_source(), a bad value is null. -#}
{% macro readable_rows(table, names) -%}
    (
        select
            {{ literal(table.file) }} as file_name,
            rowid + 1 as row_number,
            {{ row_key(table) }} as row_key,
            {%- for name in names %}
                {{ parse_column(table, name) }} as {{ quoted_name(name) }},
            {%- endfor %}
        from {{ rows_for_reading(table, names) }}
    )
{%- endmacro %}


{#- A raw table for a `from`, with all that parse_column() needs to read these columns of it. -#}
{% macro rows_for_reading(table, names) -%}
    {{ table.relation }}
    {%- for name in names if is_dated(table.columns[name].kind) %}
        {{ join_date_order(table) if loop.first }}
    {%- endfor %}
{%- endmacro %}


{#- Text to search a file for, such as "order_id 00125cb6". Null for a table without a key. -#}
{% macro row_key(table) -%}
    {%- if table.key -%}
        {{ literal(table.key[0] ~ ' ') }} || {{ raw_column(table.key[0]) }}
    {%- else -%}
        null::varchar
    {%- endif -%}
{%- endmacro %}
