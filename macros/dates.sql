{#- The Z, UTC or +00:00 that exports add to any time, as a pattern. The time is read as written. -#}
{% macro zero_offset() -%}
    (?: ?(?:Z|UTC|[+-]00(?::?00)?))*
{%- endmacro %}


{#-
    A raw value as a timestamp of the years 1900 to 2099, or null if it cannot be read exactly.
    A plain cast would read 01/02/18 as year 1, drop a time zone, and accept "infinity".
    A fraction is cut to microseconds. The query needs join_date_order().
-#}
{% macro parse_timestamp(column) -%}
    {%- set pad = '[' ~ padding() ~ ']' -%}
    {%- set clock = '(\\d\\d?:\\d\\d(?::\\d\\d)?)' -%}
    {%- set fraction = '(?:(\\.\\d{1,6})\\d*)?' -%}
    {%- set time = '(?:T|,?' ~ pad ~ '+)' ~ clock ~ fraction ~ pad ~ '*([AP]M)?' ~ zero_offset() -%}

    {#- 31/01/2018 becomes 2018-01-31. If the order is not known, it becomes text that is no date. -#}
    {%- set year_first -%}
        regexp_replace(
            {{ column }},
            '^{{ pad }}*(\d\d?)[/.-](\d\d?)[/.-](\d{4})',
            case _date_order when 'day-first' then '\3-\2-\1' when 'month-first' then '\3-\1-\2' else '?' end
        )
    {%- endset -%}

    {#- A whole match keeps its date, clock, fraction and AM or PM. Any other text keeps nothing. -#}
    {%- set tidied -%}
        regexp_replace(
            {{ year_first }},
            '(?is)^(?:{{ pad }}*((?:19|20)\d\d)[/.-](\d\d?)[/.-](\d\d?)(?:{{ time }})?{{ pad }}*|.*)$',
            '\1-\2-\3 \4\5\6'
        )
    {%- endset -%}

    {#- Olist's own form and Excel's are read directly, which is several times quicker. -#}
    case
        when {{ column }} like '20__-__-__ __:__:__' then try_cast({{ column }} as timestamp)
        when regexp_full_match({{ column }}, '\d\d?/\d\d?/20\d\d \d\d?:\d\d') then case _date_order
            when 'day-first' then try_strptime({{ column }}, '%d/%m/%Y %H:%M')
            when 'month-first' then try_strptime({{ column }}, '%m/%d/%Y %H:%M')
        end
        else try_strptime({{ tidied }}, [
            '%Y-%m-%d %H:%M', '%Y-%m-%d %H:%M:%S', '%Y-%m-%d', '%Y-%m-%d %H:%M:%S.%f',
            '%Y-%m-%d %I:%M%p', '%Y-%m-%d %I:%M:%S%p', '%Y-%m-%d %I:%M:%S.%f%p'
        ])
    end
{%- endmacro %}


{#-
    A raw value as a date, or null. It is what parse_timestamp() reads, if that is at midnight. A
    month alone, such as 2018-01 or 01/2018, is the first day of that month.
-#}
{% macro parse_date(column) -%}
    {%- set with_hyphens = "replace(replace(" ~ column ~ ", '/', '-'), '.', '-')" -%}
    {#- The first two forms are the usual ones, and reading them directly is several times quicker. -#}
    case
        when regexp_full_match({{ column }}, '(19|20)\d\d-\d\d-\d\d') then try_cast({{ column }} as date)
        when regexp_full_match({{ column }}, '\d\d?[/.-]\d\d?[/.-](19|20)\d\d') then case _date_order
            when 'day-first' then try_strptime({{ with_hyphens }}, '%d-%m-%Y')
            when 'month-first' then try_strptime({{ with_hyphens }}, '%m-%d-%Y')
        end
        when {{ is_month(column) }}
            then try_strptime(regexp_extract({{ with_hyphens }}, '[\d-]+'), ['%Y-%m', '%m-%Y'])
        else try_strptime(({{ parse_timestamp(column) }})::varchar, '%Y-%m-%d 00:00:00')
    end::date
{%- endmacro %}


{#- True for a year and a month with no day. We refuse 2018.1, since it may once have been 2018.10. -#}
{% macro is_month(column) -%}
    {{ spells(column, '(19|20)\\d\\d([/-]\\d\\d?|\\.\\d\\d)|\\d\\d?[/.-](19|20)\\d\\d') }}
{%- endmacro %}


{#- True for the kinds of column that need join_date_order(). -#}
{% macro is_dated(kind) -%}
    {%- do return(kind in ('timestamp', 'date')) -%}
{%- endmacro %}


{#-
    A join that gives a raw table one more column, _date_order: how its file writes 01/02/2018.

    If the table has a date_order in sources.yml, that is the answer. Otherwise a value such as
    23/03/2017, in any of the date columns, settles it for the whole file. If values disagree, the
    majority wins and the others are refused. If no value settles it, Olist's nine files take the
    --date-order of the load. Failing all that, _date_order is null.
-#}
{% macro join_date_order(table) -%}
    {%- set columns = [] -%}
    {%- for name, rule in table.columns.items() if is_dated(rule.kind) -%}
        {%- do columns.append(raw_column(name)) -%}
    {%- endfor -%}
    {%- set above_12 = '(1[3-9]|2\\d|3[01])' -%}
    {%- if columns and table.date_order -%}
        cross join (select {{ literal(table.date_order) }} as _date_order)
    {%- elif columns -%}
        cross join (
            select
                case
                    when day_first > month_first then 'day-first'
                    when month_first > 0 then 'month-first'
                    {%- if table.on_kaggle %}
                        else (select max(stated_date_order) from {{ source('olist_load', 'loaded_files') }})
                    {%- endif %}
                end as _date_order
            from (
                select
                    count_if(regexp_matches(value, '^\D*{{ above_12 }}[/.-]')) as day_first,
                    count_if(regexp_matches(value, '^\D*\d\d?[/.-]{{ above_12 }}[/.-]')) as month_first
                from (
                    select unnest([{{ columns | join(', ') }}]) as value
                    from {{ table.relation }}
                    {# A date that starts with its year says nothing, and most rows have no other. -#}
                    where
                        {%- for column in columns %}
                            {{ column }} not like '20__-__-__%' {{ 'or' if not loop.last }}
                        {%- endfor %}
                )
            )
        )
    {%- endif -%}
{%- endmacro %}


{#- The one rule that a value breaks, when parse_timestamp() gives null for it. -#}
{% macro why_not_a_timestamp(column, table) -%}
    {%- set how_to_state_it = 'add --date-order day-first or --date-order month-first' if table.on_kaggle else
        'in models/sources.yml, add one of these to the meta of this table: date_order: day-first, or date_order: month-first' -%}
    {%- set other_order = 'day and month are in the other order than in the rest of the file, which is ' -%}
    {%- if table.date_order -%}
        {%- set other_order = 'it contradicts this line of models/sources.yml: date_order: ' -%}
    {%- endif -%}
    {%- set start = '^[' ~ padding() ~ ']*' -%}
    {%- set day = "regexp_extract(" ~ column ~ ", '" ~ start ~ "(\\d+[/.-]\\d\\d?[/.-]\\d+)', 1)" -%}
    {%- set is_year_last = "regexp_full_match(" ~ day ~ ", '\\d\\d?\\D\\d\\d?\\D\\d{4}')" -%}
    case
        when {{ day }} = '' then 'not a date in digits, such as 2018-01-31 or 31/01/2018'
        when not regexp_matches({{ day }}, '^\d{4}\D|\D\d{4}$') then 'the year must have four digits'
        when not regexp_matches({{ day }}, '(19|20)\d\d') then 'the year is not from 1900 to 2099'
        when regexp_matches({{ column }}, '(?i):\d\d(\.\d+)?\s*([ap]m\s*)?([+-]\d|[a-z]{3})')
            and not regexp_matches({{ column }}, '(?i)^[^:]*:[\d:.]+ ?([ap]m)?{{ zero_offset() }}\s*$')
            then 'it has a time zone; save the local time alone'
        when {{ is_year_last }} and _date_order is null
            then 'no date in the file shows whether the day or the month comes first; {{ how_to_state_it }}'
        when {{ is_year_last }} and try_strptime(
            translate({{ day }}, '/.', '--'), ['%d-%m-%Y', '%m-%d-%Y']
        ) is not null and not regexp_matches(
            {{ day }}, case _date_order when 'day-first' then '^\d+\D(0?\d|1[0-2])\D' else '^(0?\d|1[0-2])\D' end
        ) then '{{ other_order }}' || _date_order
        when try_strptime(translate({{ day }}, '/.', '--'), ['%Y-%m-%d', '%d-%m-%Y', '%m-%d-%Y']) is null
            then 'not a real date; the calendar has no such day'
        else 'not a time of day, such as 14:30, 14:30:59 or 2:30 PM'
    end
{%- endmacro %}


{#- The one rule that a value breaks, when parse_date() gives null for it. -#}
{% macro why_not_a_date(column, table) -%}
    case
        when {{ parse_timestamp(column) }} is not null then 'it has a time of day; declare it as a timestamp'
        when {{ is_month(column) }} then 'not a real date; the calendar has no such month'
        when {{ spells(column, '(19|20)\\d\\d\\.\\d') }}
            then 'a month after a dot needs two digits, because a spreadsheet shortens 2018.10 to 2018.1; write 2018.01 for January, and 2018.10 for October'
        else {{ why_not_a_timestamp(column, table) }}
    end
{%- endmacro %}


{#-
    For each date column of `orders` or `order_items`: SQL that says why its value is impossible,
    or gives null. It needs the columns order_purchase_timestamp and loaded_at_utc beside it.

    In Olist's own data an order can reach the carrier before its purchase, and a shipping limit
    can lie years after it. A day's grace on the future covers any time zone.
-#}
{% macro date_rules(table_name) -%}
    {%- set checks_by_table = {
        'orders': {
            'order_purchase_timestamp': ['past'],
            'order_approved_at': ['past', 'after', 'near'],
            'order_delivered_carrier_date': ['past', 'near'],
            'order_delivered_customer_date': ['past', 'after', 'near'],
            'order_estimated_delivery_date': ['after', 'near'],
        },
        'order_items': {'shipping_limit_date': ['after']},
    } -%}
    {%- set purchase = 'order_purchase_timestamp' -%}
    {%- set days = var('max_days_from_purchase') -%}
    {%- set rules = {} -%}
    {%- for column, checks in checks_by_table[table_name].items() -%}
        {%- set rule -%}
            case
                {%- if 'past' in checks %}
                    when {{ column }} > loaded_at_utc + interval 1 day then 'lies in the future'
                {%- endif %}
                {%- if 'after' in checks %}
                    {# A date that was saved without its seconds, or its time, is not early. -#}
                    when {{ column }} < {{ purchase }}
                        and {{ column }} != date_trunc('minute', {{ purchase }})
                        and {{ column }} != date_trunc('day', {{ purchase }})
                        then 'comes before the purchase; one of the two is mistyped, or a spreadsheet has swapped days and months'
                {%- endif %}
                {%- if 'near' in checks %}
                    when abs(epoch({{ column }}) - epoch({{ purchase }})) > {{ days }} * 86400
                        then 'lies over {{ days }} days from the purchase, which is max_days_from_purchase in dbt_project.yml'
                {%- endif %}
            end
        {%- endset -%}
        {%- do rules.update({column: rule}) -%}
    {%- endfor -%}
    {%- do return(rules) -%}
{%- endmacro %}
