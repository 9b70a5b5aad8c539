website:
  sidebar:
    collapse-level: 1
    contents:
      - index.ipynb
      - section: "Open-LACU"
        contents:
          - 01_category_taxonomy.ipynb
          - 02_abc_vs_eabc.ipynb
          - 03_d_obs_construction.ipynb
          - 04_mixmatch_k_plus_1.ipynb
          - 05_reject_inference.ipynb
      - section: "ESA*"
        contents:
          - 06_esa_ensemble.ipynb
          - 07_label_propagation.ipynb
          - 08_gat.ipynb
      - section: "Beyond the papers"
        contents:
          - 10_background_share.ipynb
          - 11_few_labels.ipynb
          - 12_end_to_end.ipynb
          - 13_novelty_scores.ipynb
          - 14_reject_rate.ipynb
      - section: "After the first fit"
        contents:
          - 15_groups.ipynb
          - 16_suggest.ipynb
          - 17_audit.ipynb
          - 18_drift.ipynb
          - 19_report.ipynb
      - section: "Guides"
        contents:
          - 20_openlacu.ipynb
          - 21_esa_star.ipynb
          - 22_command_line.ipynb
          - 23_your_table.ipynb
          - 24_your_images.ipynb
          - 25_your_texts.ipynb
          - 26_the_whole_loop.ipynb
          - 27_review_commands.ipynb
      - section: "Results"
        contents:
          - 30_results_open_lacu.ipynb
          - 31_results_esa.ipynb
          - 32_results_few_labels.ipynb
          - 33_results_review.ipynb
      - section: "Supporting modules"
        contents:
          - 40_devices.ipynb
          - 41_blocks.ipynb
          - 42_sampling.ipynb
          - 43_cluster.ipynb
          - 44_parquet.ipynb
          - 45_predicting.ipynb
          - 47_sources.ipynb
          - 50_labels.ipynb
          - 51_stages.ipynb
          - 52_files.ipynb
          - 53_training.ipynb
          - 54_networks.ipynb
          - 55_augmentation.ipynb
          - 56_scaling.ipynb
          - 57_rows.ipynb
          - 58_metrics.ipynb
          - 59_plots.ipynb
          - 60_adapters.ipynb
          - 61_recipes.ipynb
          - 62_estimator.ipynb
          - 63_model_file.ipynb
          - 64_contract.ipynb
          - 65_column_roles.ipynb
          - 66_table_encoder.ipynb
          - 67_pretrained.ipynb
          - 68_images.ipynb
          - 69_intake.ipynb
          - 70_datasets.ipynb
          - 71_result_files.ipynb
          - 72_bench_open_lacu.ipynb
          - 73_neighbours.ipynb
          - 74_forest.ipynb
          - 75_ict.ipynb
          - 76_bench_esa.ipynb
          - 77_diffusion.ipynb
          - 78_views.ipynb
          - 79_vote.ipynb
          - 80_table_files.ipynb
          - 81_cells.ipynb
          - 82_inputs.ipynb
          - 83_commands.ipynb
          - 84_demo.ipynb
          - 85_bench_commands.ipynb
          - 86_bench_few_label.ipynb
          - 87_bench_intents.ipynb
          - 88_bench_speed.ipynb
          - 89_bench_review.ipynb
          - 90_summary.ipynb
          - 91_profile.ipynb
          - 92_survey.ipynb
          - 93_traits.ipynb
          - 94_model_plots.ipynb
          - 95_sheets.ipynb
          - 96_review_work.ipynb
          - 97_options.ipynb
          - 98_report_page.ipynb
          - 99_package.ipynb
