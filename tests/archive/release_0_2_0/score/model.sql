-- Adds `probability` to each row of the table `input`. Written by reportgen.
SELECT input.*, (
  WITH texts AS (SELECT
    LOWER(TRIM(CAST(input."Months" AS VARCHAR), ('" \t\n\r\u00a0<>=\u2264\u2265"' ->> '$'))) AS months_text,
    LOWER(TRIM(CAST(input."Spend" AS VARCHAR), ('" \t\n\r\u00a0<>=\u2264\u2265"' ->> '$'))) AS spend_text
  ), numerals AS (SELECT *,
    REPLACE(months_text, '%', 'e-2') AS months_numeral,
    REPLACE(REPLACE(spend_text, ',', ''), '%', 'e-2') AS spend_numeral,
    REPLACE(spend_text, '%', 'e-2') AS spend_numeral_2
    FROM texts
  ), numbers AS (SELECT *,
    CASE
      WHEN months_text IN ('true', 'false') THEN CASE months_text WHEN 'true' THEN 1 ELSE 0 END
      WHEN NOT (months_text GLOB '*[0-9]*') THEN NULL
      WHEN TYPEOF(input."Months") = 'real' THEN CAST(input."Months" AS DOUBLE PRECISION)
      ELSE CASE WHEN CAST(months_numeral AS DOUBLE) <> months_numeral AND ABS(CAST(months_numeral AS DOUBLE)) < 9e15
        THEN JSON_ARRAY_LENGTH('[]', 'Not a number: ' || months_numeral) ELSE CAST(months_numeral AS DOUBLE PRECISION) END
    END AS months_number,
    CASE
      WHEN spend_text IN ('true', 'false') THEN CASE spend_text WHEN 'true' THEN 1 ELSE 0 END
      WHEN NOT (spend_text GLOB '*[0-9]*') THEN NULL
      WHEN spend_text LIKE '%,___.%' OR (spend_text GLOB '*[1-9]*,[0-9][0-9][0-9]') THEN CASE WHEN CAST(spend_numeral AS DOUBLE) <> spend_numeral AND ABS(CAST(spend_numeral AS DOUBLE)) < 9e15
        THEN JSON_ARRAY_LENGTH('[]', 'Not a number: ' || spend_numeral) ELSE CAST(spend_numeral AS DOUBLE PRECISION) END
      WHEN TYPEOF(input."Spend") = 'real' THEN CAST(input."Spend" AS DOUBLE PRECISION)
      ELSE CASE WHEN CAST(spend_numeral_2 AS DOUBLE) <> spend_numeral_2 AND ABS(CAST(spend_numeral_2 AS DOUBLE)) < 9e15
        THEN JSON_ARRAY_LENGTH('[]', 'Not a number: ' || spend_numeral_2) ELSE CAST(spend_numeral_2 AS DOUBLE PRECISION) END
    END AS spend_number
    FROM numerals
  ), measures AS (SELECT *,
    CASE WHEN months_number NOT IN (-9999999999.0e0, -999999999.0e0, -99999999.0e0, -9999999.0e0, -999999.0e0, -99999.0e0, -9999.99e0,
      -9999.9e0, -9999.0e0, -999.99e0, -999.9e0, -999.0e0, -99.99e0, -99.9e0, -99.0e0, -9.0e0, 777.0e0,
      888.0e0, 997.0e0, 998.0e0, 999.0e0, 999.9e0, 999.99e0, 7777.0e0, 8888.0e0, 9997.0e0, 9998.0e0,
      9999.0e0, 9999.9e0, 9999.99e0, 99999.0e0, 999999.0e0, 9999999.0e0, 99999999.0e0, 999999999.0e0,
      9999999999.0e0) THEN months_number END AS months_measure,
    CASE WHEN spend_number NOT IN (-9999999999.0e0, -999999999.0e0, -99999999.0e0, -9999999.0e0, -999999.0e0, -99999.0e0, -9999.99e0,
      -9999.9e0, -9999.0e0, -999.99e0, -999.9e0, -999.0e0, -99.99e0, -99.9e0, -99.0e0, -9.0e0, 7777.0e0,
      8888.0e0, 9997.0e0, 9998.0e0, 9999.0e0, 9999.9e0, 9999.99e0, 99999.0e0, 999999.0e0, 9999999.0e0,
      99999999.0e0, 999999999.0e0, 9999999999.0e0) THEN spend_number END AS spend_measure
    FROM numbers
  ), total AS (SELECT *,
    CAST(-0.8801610617302242e0
    + CASE
      WHEN months_measure IS NULL THEN -0.8636257192664618e0
      ELSE -0.023989603312957273e0 * months_measure
    END
    + CASE
      WHEN spend_measure IS NULL THEN 1.1188504410563118e0
      ELSE 0.0019159054095282573e0 * spend_measure
    END AS DOUBLE PRECISION) AS log_odds
    FROM measures
  )
  SELECT 1 / (1 + EXP(-CASE WHEN ABS(log_odds) > 700 THEN 700 * SIGN(log_odds) ELSE log_odds END))
    FROM total
) AS probability
FROM input
ORDER BY ROW_NUMBER() OVER () -- keeps the rows in their order
