{#- The hours or days between two times, with fractions; null if one is missing or they are reversed. -#}
{% macro elapsed(unit, start, finish) -%}
    case when {{ finish }} >= {{ start }}
        then (epoch_us({{ finish }}) - epoch_us({{ start }})) / ({{ {'hours': 3600, 'days': 86400}[unit] }} * 1e6)
    end
{%- endmacro %}
