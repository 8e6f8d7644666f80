{#-
    A raw value as a timestamp of the years 1900 to 2099, or null if it cannot be read exactly.
    A plain cast would read 01/02/18 as year 1, drop a time zone, and accept "infinity".
    A final Z, which R adds to any time, is read as written. The query needs join_date_order().
-#}

{% macro parse_timestamp(column) -%}
    {%- set pad = '[' ~ padding() ~ ']' -%}
    {%- set year = '((?:19|20)\\d\\d)' -%}
    {%- set time = '(?:(?:T|,?' ~ pad ~ '+)(\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,6}0*)?)?)Z?' ~ pad ~ '*([AP]M)?)?' -%}
    {%- set year_first = '(?i)^' ~ pad ~ '*' ~ year ~ '[/.-](\\d\\d?)[/.-](\\d\\d?)' ~ time ~ pad ~ '*$' -%}
    {%- set year_last = '(?i)^' ~ pad ~ '*(\\d\\d?)[/.-](\\d\\d?)[/.-]' ~ year ~ time ~ pad ~ '*$' -%}
    {%- set iso_text -%}
        case
            when regexp_matches({{ column }}, '{{ year_first }}')
                then regexp_replace({{ column }}, '{{ year_first }}', '\1-\2-\3 \4\5')
            when regexp_matches({{ column }}, '{{ year_last }}')
                then regexp_replace({{ column }}, '{{ year_last }}', case _date_order
                    when 'day-first' then '\3-\2-\1 \4\5'
                    when 'month-first' then '\3-\1-\2 \4\5'
                end)
        end
    {%- endset -%}
    case
        when {{ column }} like '20__-__-__ __:__:__'
            then try_cast({{ column }} as timestamp)
        when contains(upper({{ column }}), 'M')
            then try_strptime({{ iso_text }}, ['%Y-%m-%d %I:%M:%S%p', '%Y-%m-%d %I:%M%p'])
        else try_cast(rtrim({{ iso_text }}) as timestamp)
    end
{%- endmacro %}
