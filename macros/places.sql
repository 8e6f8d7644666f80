{#- Brazil's states as (code, name, IBGE region), those with the most customers first. -#}
{% macro states() -%}
    {%- do return([
        ('SP', 'São Paulo', 'Southeast'),
        ('RJ', 'Rio de Janeiro', 'Southeast'),
        ('MG', 'Minas Gerais', 'Southeast'),
        ('RS', 'Rio Grande do Sul', 'South'),
        ('PR', 'Paraná', 'South'),
        ('SC', 'Santa Catarina', 'South'),
        ('BA', 'Bahia', 'Northeast'),
        ('DF', 'Distrito Federal', 'Central-West'),
        ('ES', 'Espírito Santo', 'Southeast'),
        ('GO', 'Goiás', 'Central-West'),
        ('PE', 'Pernambuco', 'Northeast'),
        ('CE', 'Ceará', 'Northeast'),
        ('PA', 'Pará', 'North'),
        ('MT', 'Mato Grosso', 'Central-West'),
        ('MA', 'Maranhão', 'Northeast'),
        ('MS', 'Mato Grosso do Sul', 'Central-West'),
        ('PB', 'Paraíba', 'Northeast'),
        ('PI', 'Piauí', 'Northeast'),
        ('RN', 'Rio Grande do Norte', 'Northeast'),
        ('AL', 'Alagoas', 'Northeast'),
        ('SE', 'Sergipe', 'Northeast'),
        ('TO', 'Tocantins', 'North'),
        ('RO', 'Rondônia', 'North'),
        ('AM', 'Amazonas', 'North'),
        ('AC', 'Acre', 'North'),
        ('AP', 'Amapá', 'North'),
        ('RR', 'Roraima', 'North'),
    ]) -%}
{%- endmacro %}


{#- The IBGE region of a state's two-letter code; null for any other text. -#}
{% macro region_of(state) -%}
    {{ lookup(state, states() | map('first'), states() | map('last')) }}
{%- endmacro %}


{#- The Portuguese name of a state's two-letter code; null for any other text. -#}
{% macro state_name_of(state) -%}
    {{ lookup(state, states() | map('first'), states() | map(attribute=1)) }}
{%- endmacro %}


{#- The great-circle distance between two points given in degrees, by the haversine formula. -#}
{% macro distance_km(latitude_a, longitude_a, latitude_b, longitude_b) -%}
    2 * 6371 * asin(sqrt(
        pow(sin(radians({{ latitude_b }} - {{ latitude_a }}) / 2), 2)
        + cos(radians({{ latitude_a }})) * cos(radians({{ latitude_b }}))
        * pow(sin(radians({{ longitude_b }} - {{ longitude_a }}) / 2), 2)
    ))
{%- endmacro %}
